#pragma once

#include <QColor>
#include <QString>

#include "kernels/chat/marks.h"

namespace batchscope::widgets {

/// Returns a role's colour. None is green, because green means that a token is trained. Text beside
/// the colour always names the role.
QColor colourOf(chat::Role role);

QString titleOf(chat::Role role);

}  // namespace batchscope::widgets
