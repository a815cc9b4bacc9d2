#pragma once

#include <QIcon>

#include "engine/report/finding.h"

namespace batchscope::widgets {

/// Each severity has a shape of its own, besides its colour.
QIcon severityIcon(Severity severity);

QIcon cleanIcon();

}  // namespace batchscope::widgets
