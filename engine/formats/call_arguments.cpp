#include "engine/formats/call_arguments.h"

#include "engine/core/error.h"
#include "engine/core/text.h"

namespace batchscope::formats {

int64_t CallArguments::size(size_t index) const {
  const Value value = optional(index);
  const auto* number = std::get_if<int64_t>(&value);
  if (number == nullptr || *number < 0) {
    refuse();
  }
  return *number;
}

Shape CallArguments::sizes(size_t index) const {
  std::optional<Shape> numbers = sizesIn(optional(index));
  if (!numbers) {
    refuse();
  }
  return std::move(*numbers);
}

SharedInput CallArguments::bytes(size_t index) const {
  if (const auto* string = as<ByteString>(optional(index))) {
    return string->bytes;
  }
  std::string_view text = get<std::string>(index);
  reading.budget->spend(std::ssize(text));
  std::string latin1;
  latin1.reserve(text.size());
  while (!text.empty()) {
    const Utf8Step step = nextUtf8(text);
    const char32_t character = step.character.value_or(replacementCharacter);
    if (character > 0xff) {
      refuse();
    }
    latin1 += static_cast<char>(character);
    text.remove_prefix(step.length);
  }
  return inputFromMemory(fileName, std::move(latin1));
}

void CallArguments::refuse() const {
  fail("is damaged: its pickle gives {} what that does not take. Save it again.", callee);
}

}  // namespace batchscope::formats
