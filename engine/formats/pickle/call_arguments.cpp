#include "engine/formats/pickle/call_arguments.h"

#include "engine/core/error.h"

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

SharedByteSource CallArguments::bytes(size_t index) const {
  if (const auto* string = as<ByteString>(optional(index))) {
    return string->bytes;
  }
  const std::string_view text = get<std::string>(index);
  reading.budget->spend(std::ssize(text));
  // The text is UTF-8, in which the characters U+0080 to U+00FF are those that start with 0xc2 or
  // 0xc3.
  std::string latin1(text.size(), '\0');
  auto next = latin1.begin();
  for (size_t place = 0; place < text.size(); ++place) {
    const auto lead = static_cast<uint8_t>(text[place]);
    if (lead < 0x80) {
      *next++ = text[place];
    } else if ((lead & 0xfeU) == 0xc2 && place + 1 < text.size() &&
               (text[place + 1] & 0xc0) == 0x80) {
      *next++ = static_cast<char>(lead << 6U | (text[++place] & 0x3f));
    } else {
      refuse();
    }
  }
  latin1.erase(next, latin1.end());
  return inputFromMemory(fileName, std::move(latin1));
}

void CallArguments::countAsUsed() const {
  int64_t items = std::ssize(values);
  for (const Value& value : values) {
    if (const auto* text = as<std::string>(value)) {
      reading.reuse.count(std::ssize(*text));
    } else if (const auto* list = as<List>(value)) {
      items += std::ssize(*list);
    } else if (const auto* dict = as<Dict>(value)) {
      items += std::ssize(*dict);
    }
  }
  reading.reuse.count(items * int64_t{sizeof(Value)});
}

void CallArguments::refuse() const {
  fail("is damaged: its pickle gives {} what that does not take. Save it again.", callee);
}

}  // namespace batchscope::formats
