#pragma once

#include <vector>

#include <QList>
#include <QString>

#include "widgets/common/move.h"

namespace batchscope::gui {

/// Keys or gestures, each with its effect.
using Gestures = QList<std::pair<QString, QString>>;

/// How the menus and the list of keys speak of a workspace.
struct Vocabulary {
  QString element;  ///< what an arrow key moves by, such as "Token"
  QString segment;  ///< what `,` and `.` move by
  std::vector<widgets::Move> lacks;
  Gestures mouse;
};

}  // namespace batchscope::gui
