#pragma once

#include <string>

#include "widgets/common/plot.h"

namespace batchscope::gui {

/// Saves a plot under a title: as PDF if the path ends in .pdf, and else as PNG. Throws Error.
void saveFigure(const widgets::Plot& plot, const QString& title, const std::string& path);

}  // namespace batchscope::gui
