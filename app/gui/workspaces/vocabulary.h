#pragma once

#include <vector>

#include <QList>
#include <QString>

#include "widgets/common/move.h"

namespace batchscope::gui {

/// Keys or gestures, each with its effect.
using Gestures = QList<std::pair<QString, QString>>;

/// The words that the menus and the list of keys use for a workspace.
struct Vocabulary {
  QString element;      ///< An arrow key moves by one of these, such as a "Token".
  QString segment;      ///< The keys `,` and `.` move by one of these.
  QString placePrompt;  ///< It says what kind of place "Go to Index" takes.
  std::vector<widgets::Move> lacks;
  Gestures mouse;
};

}  // namespace batchscope::gui
