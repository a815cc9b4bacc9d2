#include "app/gui/shell/preferences.h"

#include <QFileInfo>

namespace batchscope::gui {
namespace {

constexpr qsizetype mostRecentFiles = 10;

/// Returns the names in the order of ThemeChoice.
QStringList themeNames() {
  return {"system", "light", "dark"};
}

}  // namespace

widgets::ThemeChoice themeNamed(const QString& name) {
  return static_cast<widgets::ThemeChoice>(std::max<qsizetype>(themeNames().indexOf(name), 0));
}

Preferences::Preferences(Storage storage) {
  if (storage == Storage::OnDisk) {
    stored_ = std::make_unique<QSettings>("batchscope", "batchscope");
  }
}

QStringList Preferences::recentFiles() const {
  return value("recentFiles").toStringList();
}

void Preferences::addRecentFile(const QString& path) {
  const QString absolute = QFileInfo(path).absoluteFilePath();
  QStringList files = recentFiles();
  files.removeAll(absolute);
  files.prepend(absolute);
  setValue("recentFiles", files.mid(0, mostRecentFiles));
}

void Preferences::clearRecentFiles() {
  setValue("recentFiles", QStringList());
}

widgets::ThemeChoice Preferences::theme() const {
  return themeNamed(value("theme").toString());
}

void Preferences::setTheme(widgets::ThemeChoice choice) {
  setValue("theme", themeNames().at(static_cast<qsizetype>(choice)));
}

QByteArray Preferences::geometry() const {
  return value("window/geometry").toByteArray();
}

QByteArray Preferences::docks() const {
  return value("window/docks").toByteArray();
}

void Preferences::setLayout(const QByteArray& geometry, const QByteArray& docks) {
  setValue("window/geometry", geometry);
  setValue("window/docks", docks);
}

QByteArray Preferences::splitter(const QString& name) const {
  return value("splitters/" + name).toByteArray();
}

void Preferences::setSplitter(const QString& name, const QByteArray& state) {
  setValue("splitters/" + name, state);
}

void Preferences::clearSplitters() {
  if (stored_) {
    stored_->remove("splitters");
  }
}

QVariant Preferences::value(const QString& key) const {
  return stored_ ? stored_->value(key) : QVariant();
}

void Preferences::setValue(const QString& key, const QVariant& value) {
  if (stored_) {
    stored_->setValue(key, value);
  }
}

}  // namespace batchscope::gui
