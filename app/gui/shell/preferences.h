#pragma once

#include <memory>

#include <QByteArray>
#include <QSettings>
#include <QStringList>

#include "widgets/common/theme.h"

namespace batchscope::gui {

/// What the window remembers between runs.
class Preferences {
 public:
  /// A screenshot neither depends on what the user stored, nor changes it.
  enum class Storage : uint8_t { OnDisk, None };

  explicit Preferences(Storage storage);

  QStringList recentFiles() const;
  void addRecentFile(const QString& path);
  void clearRecentFiles();

  widgets::ThemeChoice theme() const;
  void setTheme(widgets::ThemeChoice choice);

  QByteArray geometry() const;
  QByteArray docks() const;
  void setLayout(const QByteArray& geometry, const QByteArray& docks);

  QByteArray splitter(const QString& name) const;
  void setSplitter(const QString& name, const QByteArray& state);
  void clearSplitters();

 private:
  QVariant value(const QString& key) const;
  void setValue(const QString& key, const QVariant& value);

  std::unique_ptr<QSettings> stored_;
};

widgets::ThemeChoice themeNamed(const QString& name);

}  // namespace batchscope::gui
