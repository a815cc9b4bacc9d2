#include "app/gui/shell/png_file.h"

#include <QBuffer>
#include <QWidget>

#include "engine/core/error.h"
#include "engine/formats/input.h"
#include "engine/formats/output_file.h"

namespace batchscope::gui {

void savePng(QWidget& widget, const std::string& path) {
  QBuffer png;
  if (!widget.grab().save(&png, "PNG")) {
    throw Error(path, "cannot be written: the picture is too large. Make the window smaller.");
  }
  const auto isPng = [](const std::string& old) {
    return formats::headOfFile(old, 4) == "\x89PNG";
  };
  formats::OutputFile file(path, {"a PNG picture", isPng});
  file.write(png.data().toStdString());
  file.commit();
}

}  // namespace batchscope::gui
