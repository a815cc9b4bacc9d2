#pragma once

#include <functional>

#include <QStringList>

class QFileDialog;
class QWidget;

namespace batchscope::gui {

/// Asks for paths without blocking. Each filter must end in a pattern such as `(*.png)`.
class FileDialogs {
 public:
  using OnChosen = std::function<void(const QString& path)>;

  /// The dialogs start in the folder of the file `near`, if that is given.
  explicit FileDialogs(QWidget& parent, QString near = {})
      : parent_(parent), near_(std::move(near)) {}

  void askForFile(const QString& title, const QString& filter, const OnChosen& open) const;
  void askForFolder(const QString& title, const OnChosen& open) const;
  /// A name that is typed without an extension gets that of the filter.
  void askWhereToSave(const QString& title, const QString& name, const QStringList& filters,
                      const OnChosen& save) const;

 private:
  QFileDialog* make(const QString& title, const QStringList& filters, const OnChosen& take) const;

  QWidget& parent_;
  QString near_;
};

}  // namespace batchscope::gui
