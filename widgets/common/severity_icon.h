#pragma once

#include <QIcon>

#include "engine/report/finding.h"

namespace batchscope::widgets {

/// Each severity has a shape of its own, besides its colour.
QIcon severityIcon(Severity severity);

QIcon cleanIcon();

/// Returns the icon of a check without findings that has not judged what matters most.
QIcon unjudgedIcon();

}  // namespace batchscope::widgets
