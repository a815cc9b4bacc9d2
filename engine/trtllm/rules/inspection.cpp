#include "engine/trtllm/rules/inspection.h"

#include "engine/trtllm/rules/families.h"

namespace batchscope::trtllm {

void Inspection::addUnreadable(const std::string& path, std::string_view reason) {
  reason.remove_suffix(reason.ends_with('.') ? 1 : 0);
  addOnce({rules::unreadable, path, fmt::format("It {}", reason)});
}

}  // namespace batchscope::trtllm
