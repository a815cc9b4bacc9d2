#include "app/gui/shell/help_dialogs.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QHBoxLayout>
#include <QLabel>
#include <QMainWindow>
#include <QMenu>
#include <QMenuBar>
#include <QMessageBox>

#include "engine/core/version.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::gui {
namespace {

Gestures keysOf(const QMenu& menu) {
  Gestures keys;
  for (const QAction* action : menu.actions()) {
    const QString key =
        action->shortcut().toString(QKeySequence::NativeText) + action->text().section('\t', 1);
    if (!key.isEmpty() && action->isVisible()) {
      keys.append({key, action->iconText().section('\t', 0, 0)});
    }
  }
  return keys;
}

void addKeyGroup(QFormLayout& form, const QString& title, const Gestures& keys) {
  QLabel* heading = widgets::plainLabel(title);
  heading->setFont(widgets::scaledFont(heading->font(), 1.05, QFont::DemiBold));
  heading->setContentsMargins(0, form.rowCount() > 0 ? 12 : 0, 0, 0);
  form.addRow(heading);
  for (const auto& [key, effect] : keys) {
    form.addRow(widgets::mutedLabel(key), widgets::plainLabel(effect));
  }
}

}  // namespace

void showKeys(QMainWindow& window, const Gestures& mouse) {
  auto* dialog = new QDialog(&window);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(QObject::tr("Keys and Mouse"));

  auto* columns = new QHBoxLayout;
  columns->setSpacing(36);
  const auto addColumn = [columns] {
    auto* form = new QFormLayout;
    form->setHorizontalSpacing(14);
    form->setVerticalSpacing(5);
    columns->addLayout(form);
    return form;
  };
  constexpr int mostRows = 18;
  QFormLayout* form = addColumn();
  addKeyGroup(*form, QObject::tr("Mouse"), mouse);
  for (const QAction* entry : window.menuBar()->actions()) {
    const Gestures keys = keysOf(*entry->menu());
    if (form->rowCount() + keys.size() > mostRows) {
      form = addColumn();
    }
    addKeyGroup(*form, entry->iconText(), keys);
  }

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  auto* layout = new QVBoxLayout(dialog);
  layout->setContentsMargins(20, 18, 20, 14);
  layout->addLayout(columns);
  layout->addWidget(buttons);
  dialog->show();
}

void showAbout(QMainWindow& window) {
  QMessageBox::about(
      &window, QObject::tr("About Batchscope"),
      QObject::tr("<h3>Batchscope %1</h3>"
                  "<p>Shows what a model is really fed, and what is wrong with it.</p>"
                  "<p>Free software under the GNU General Public License, version 3 or later, with "
                  "no warranty. The engine within it is under the Apache License 2.0.</p>"
                  "<p>It uses Qt (LGPL-3.0), QCustomPlot (GPL-3.0-or-later), oneTBB (Apache-2.0), "
                  "CLI11 (BSD-3-Clause), fmt, "
                  "RapidJSON and yaml-cpp (MIT), zlib (Zlib) and, in a build with CUDA, NVIDIA's "
                  "CUDA runtime and CUB.</p>")
          .arg(widgets::shown(versionText())));
}

}  // namespace batchscope::gui
