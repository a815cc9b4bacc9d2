#include "app/gui/shell/png_file.h"

#include <QBuffer>
#include <QWidget>

#include "engine/core/error.h"
#include "engine/formats/output_file.h"

namespace batchscope::gui {

void savePng(QWidget& widget, const std::string& path) {
  QBuffer png;
  if (!widget.grab().save(&png, "PNG")) {
    throw Error(path, "cannot be written: the picture is too large. Make the window smaller.");
  }
  formats::OutputFile file(path);
  file.write(png.data().toStdString());
  file.commit();
}

}  // namespace batchscope::gui
