#include "widgets/chat/role_styles.h"

#include "engine/chat/summary.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

QColor colourOf(chat::Role role) {
  switch (role) {
    case chat::Role::System:
      return {0x7d8796};
    case chat::Role::User:
      return {theme().dark ? 0x3b93d1U : 0x0072b2U};
    case chat::Role::Assistant:
      return {0x9a6fd0};
    case chat::Role::Tool:
      return {0xb5a021};
    case chat::Role::Other:
    case chat::Role::None:
      break;
  }
  return theme().border;
}

QString titleOf(chat::Role role) {
  return shown(nameOf(role));
}

}  // namespace batchscope::widgets
