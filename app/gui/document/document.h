#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <QObject>

#include "app/gui/document/check_job.h"
#include "app/gui/document/job_runner.h"
#include "app/gui/document/open_job.h"

namespace batchscope::gui {

/// One of the dumps that a tree, a run or a dataset holds, and where to look in it.
struct InnerDump {
  DumpReader make;
  std::string name;

  /// This names the workspace to show. If it is empty, the first that fits is shown.
  std::string area;

  std::string batch;
  const Rule* rule = nullptr;  ///< The window goes to the finding of this rule.
  bool keepsView = false;      ///< If set, the dump replaces the open one as a reload would.
};

/// The lengths of the samples in the split of a dataset that is on screen.
struct DatasetLengths {
  std::string split;
  HostArray<int64_t> values;
};

/// The open input, the user's settings, and the one check of the batch that the two make. There may
/// be a second input to compare with. While a TensorRT-LLM tree or a run is open, the dump is
/// whichever inner dump of it was last asked for.
class Document : public QObject {
  Q_OBJECT

 public:
  Document(JobRunner& jobs, Settings settings, QObject* parent = nullptr);

  /// Opens an input. The present one stays open until the new one has been read, and is kept if the
  /// new one cannot be read.
  void open(const session::Locator& locator);
  /// Opens files as one batch if they are the shards of one, and else compares the first two.
  void openSeveral(const std::vector<std::string>& paths);
  void reload();
  void close();

  void compareWith(const session::Locator& locator);
  void stopComparing();

  const session::Locator& locator() const { return locator_; }

  const session::Locator& otherLocator() const { return otherLocator_; }

  bool isOpen() const { return !locator_.name.empty(); }

  bool isComparing() const { return other_.dump || other_.profile; }

  const session::OpenInput& input() const { return opened_.input; }

  const session::OpenInput& otherInput() const { return other_; }

  /// Returns the input's dump, or the inner dump that is shown. Otherwise it is null.
  const std::shared_ptr<const Dump>& dump() const {
    return showsShard_ && hasOpenedShard() ? wholeDump()->openedShard : wholeDump();
  }

  /// Returns the paths of what is open, with those of all shards of a joined batch.
  std::vector<std::string> openPaths() const;

  /// Returns whether the user has opened a shard, which was joined with the others of its group.
  bool hasOpenedShard() const { return wholeDump() && wholeDump()->openedShard; }

  /// Switches between that shard and its whole batch.
  void setShowsShard(bool showsShard);

  /// Returns the second dump, or null unless two dumps are compared.
  const std::shared_ptr<const Dump>& other() const { return other_.dump; }

  /// Returns the profiling tables, or null unless such tables are open.
  const std::shared_ptr<const profiling::Profile>& profile() const { return input().profile; }

  const std::shared_ptr<const profiling::Profile>& otherProfile() const { return other_.profile; }

  /// Returns the run, or null unless a folder of dumps or a report is open.
  const std::shared_ptr<const RunOrigin>& run() const { return opened_.run; }

  /// Returns the TensorRT-LLM tree, or null unless one is open.
  const trtllm::SharedTree& tree() const { return input().tree; }

  /// Returns nothing unless a dataset is open, and has been read to its end.
  const std::optional<DatasetLengths>& datasetLengths() const { return datasetLengths_; }

  void setDatasetLengths(DatasetLengths lengths);

  void openInner(const InnerDump& inner);
  void reloadInner();

  bool showsInner() const { return innerDump_ != nullptr; }

  const std::string& innerName() const { return inner_.name; }

  /// Returns the chosen spec of a tree, or nothing until one is chosen. It is kept apart from the
  /// settings, because there --model, --tp and --cp describe a batch.
  const std::optional<trtllm::ModelSpec>& spec() const { return spec_; }

  void setSpec(const trtllm::ModelSpec& spec);

  /// The open batch and its report are both null until the batch has been checked.
  const std::shared_ptr<const intake::Batch>& batch() const { return checked_.batch; }

  const std::shared_ptr<const BatchReport>& report() const { return checked_.report; }

  /// Returns how long it took to make and check the batch.
  double checkMilliseconds() const { return checkMilliseconds_; }

  const std::vector<BatchEntry>& batches() const { return checked_.batches; }

  /// Returns the batches that the verdict is on. As in the CLI, these are all, unless one is
  /// chosen.
  std::span<const BatchEntry> batchesOfVerdict() const;

  /// Opens the batch that lies `steps` places further on in the list, if there is one.
  void stepBatch(int steps);

  const tokenizer::SharedTokenizer& tokenizer() const { return checked_.tokenizer; }

  const Settings& userSettings() const { return settings_; }

  /// Returns a session of the user's settings, for a job to take along.
  session::Session session() const { return session_.with(settings_); }

  /// Returns the user's settings, completed from the dump and the tokenizer.
  Settings effectiveSettings() const;

  /// Sets an option, or unsets it if the list of values is empty. A value that the option does not
  /// take is reported, and changes nothing.
  void changeSetting(const Option& option, const std::vector<std::string>& values);
  /// Takes the text of a form's field, where an empty text unsets the option.
  void editSetting(const Option* option, const QString& text);
  void replaceSettings(Settings settings);

  /// Returns the settings that give the CLI the same result: the user's, with the open batch and
  /// the spec among them.
  Settings settingsOnScreen() const;
  /// Takes the settings of a file. It may throw Error.
  void takeStoredSettings(Settings settings);

  /// Uses the tokenizer for the dump that is being opened, or else for the one that is open.
  void useTokenizer(const std::string& source);

 Q_SIGNALS:
  /// Another input or inner dump is open, or none. With `reloaded` it is the same one, read again.
  void dumpChanged(bool reloaded);
  /// Unlike dumpChanged, this is not emitted for an inner dump.
  void inputChanged(bool reloaded);
  void innerOpened(const std::string& area, const batchscope::Rule* rule);
  void specChanged();
  void datasetLengthsChanged();
  void otherChanged(bool reloaded);
  void settingsChanged();
  /// The tokenizer is loaded, and if there is a dump, its batch is made and checked.
  void batchChanged();

  /// More than two files were given, and are not the shards of one batch.
  void someLeftOut(int given, const QString& whyNotJoined);
  void openFailed(const QString& message);
  void settingRefused(const QString& message);
  void intakeFailed(const QString& message);

 private:
  const std::shared_ptr<const Dump>& wholeDump() const {
    return innerDump_ ? innerDump_ : input().dump;
  }

  Settings settingsFor(const session::Locator& locator) const;
  OptionList optionsCarriedTo(const session::Locator& locator) const;
  void failToOpen(const QString& message);
  void takeInput(const session::Locator& locator, OpenedInput opened);
  void takeInner(const InnerDump& inner, std::shared_ptr<const Dump> made);
  QString obstacleToComparing(const session::OpenInput& other) const;
  void renewSession();
  /// A quick check is followed by a whole one, if it has left rules out.
  void startCheck(bool isQuick = true);
  void takeCheck(CheckedDump checked);

  JobRunner& jobs_;
  Settings settings_;
  session::Session session_;  ///< It keeps the tokenizer and the device while the settings change.
  session::Locator locator_;
  session::Locator otherLocator_;
  session::Locator opening_;
  std::optional<std::string> tokenizerForNextDump_;
  OpenedInput opened_;
  InnerDump inner_;
  std::shared_ptr<const Dump> innerDump_;
  std::optional<trtllm::ModelSpec> spec_;
  std::optional<DatasetLengths> datasetLengths_;
  session::OpenInput other_;
  CheckedDump checked_;
  bool showsShard_ = false;
  double checkMilliseconds_ = 0;
};

}  // namespace batchscope::gui
