#pragma once

#include <memory>
#include <string>
#include <vector>

#include <QObject>

#include "app/gui/job_runner.h"
#include "engine/intake/batch.h"

namespace batchscope::gui {

/// What to open: a file, or a sample by its name.
struct Origin {
  std::string name;
  bool isSample = false;

  bool operator==(const Origin&) const = default;
};

/// The open dump, the user's settings, and the batch that the two make.
class Document : public QObject {
  Q_OBJECT

 public:
  Document(JobRunner& jobs, Settings settings, QObject* parent = nullptr);

  /// What is open stays so until the new input has been read, and for good if it cannot be.
  void open(const Origin& origin);
  void reload();
  void close();

  const Origin& origin() const { return origin_; }

  /// Null while nothing is open.
  const std::shared_ptr<const Dump>& dump() const { return dump_; }

  /// Null until intake has made it.
  const std::shared_ptr<const intake::Batch>& batch() const { return batch_; }

  const std::vector<std::string>& batchNames() const { return batchNames_; }

  const Settings& userSettings() const { return settings_; }

  /// The user's, completed from the dump.
  Settings effectiveSettings() const;

  /// No values unset the option. A value that it does not take is reported, and changes nothing.
  void changeSetting(const Option& option, const std::vector<std::string>& values);
  void replaceSettings(Settings settings);

 Q_SIGNALS:
  /// Another input is open, or none. With `reloaded` it is the same one, read again.
  void dumpChanged(bool reloaded);
  void settingsChanged();
  void batchChanged();

  void openFailed(const QString& message);
  void settingRefused(const QString& message);
  void intakeFailed(const QString& message);

 private:
  Settings settingsFor(const Origin& origin) const;
  void runIntake();

  JobRunner& jobs_;
  Settings settings_;
  Origin origin_;
  std::shared_ptr<const Dump> dump_;
  std::shared_ptr<const intake::Batch> batch_;
  std::vector<std::string> batchNames_;
};

}  // namespace batchscope::gui
