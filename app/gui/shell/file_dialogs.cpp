#include "app/gui/shell/file_dialogs.h"

#include <QFileDialog>

namespace batchscope::gui {

void FileDialogs::askForFile(const QString& title, const QString& filter,
                             const OnChosen& open) const {
  QFileDialog* dialog = make(title, {filter, QObject::tr("All files (*)")}, open);
  dialog->setFileMode(QFileDialog::ExistingFile);
  dialog->open();
}

void FileDialogs::askForFolder(const QString& title, const OnChosen& open) const {
  QFileDialog* dialog = make(title, {}, open);
  dialog->setFileMode(QFileDialog::Directory);
  dialog->open();
}

void FileDialogs::askWhereToSave(const QString& title, const QString& name,
                                 const QStringList& filters, const OnChosen& save) const {
  QFileDialog* dialog = make(title, filters, save);
  const auto useExtensionOf = [dialog](const QString& filter) {
    dialog->setDefaultSuffix(filter.section("*.", -1).chopped(1));
  };
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->selectFile(name);
  useExtensionOf(filters.front());
  QObject::connect(dialog, &QFileDialog::filterSelected, dialog, useExtensionOf);
  dialog->open();
}

QFileDialog* FileDialogs::make(const QString& title, const QStringList& filters,
                               const OnChosen& take) const {
  auto* dialog = new QFileDialog(&parent_, title, QFileInfo(near_).path());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setNameFilters(filters);
  QObject::connect(dialog, &QFileDialog::fileSelected, &parent_, take);
  return dialog;
}

}  // namespace batchscope::gui
