#include "app/gui/workspaces/figure_file.h"

#include <QBuffer>
#include <QImage>
#include <QPdfWriter>

#include "engine/core/text.h"
#include "engine/formats/output_file.h"

namespace batchscope::gui {

void saveFigure(const widgets::Plot& plot, const QString& title, const std::string& path) {
  const int line = plot.fontMetrics().height();
  const QSize size(62 * line, 36 * line);
  QBuffer bytes;
  bytes.open(QIODevice::WriteOnly);
  if (lowerCase(path).ends_with(".pdf")) {
    QPdfWriter pdf(&bytes);
    pdf.setTitle(title);
    pdf.setCreator("Batchscope");
    // At the screen's resolution, text is as large against the plot as it is in the window.
    pdf.setResolution(plot.logicalDpiY());
    pdf.setPageSize(
        QPageSize(QSizeF(size) / plot.logicalDpiY(), QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    plot.paintOn(pdf, size, title);
  } else {
    QImage image(2 * size, QImage::Format_RGB32);
    plot.paintOn(image, size, title);
    image.save(&bytes, "PNG");
  }
  formats::OutputFile file(path);
  file.write(bytes.data().toStdString());
  file.commit();
}

}  // namespace batchscope::gui
