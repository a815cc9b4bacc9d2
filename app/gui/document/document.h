#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <QObject>

#include "app/gui/document/intake_job.h"
#include "app/gui/document/job_runner.h"
#include "app/gui/document/read_input.h"
#include "engine/core/finding.h"
#include "engine/intake/batch.h"
#include "engine/tokenizer/load.h"

namespace batchscope::gui {

/// The open dump, the user's settings, and the batch that the two make; perhaps also a tokenizer,
/// and a second dump to compare with. Profiling tables can take the place of both dumps. While a
/// TensorRT-LLM tree or a run is open, the dump is whichever part of it was last asked for.
class Document : public QObject {
  Q_OBJECT

 public:
  Document(JobRunner& jobs, Settings settings, QObject* parent = nullptr);

  /// What is open stays so until the new input has been read, and for good if it cannot be.
  void open(const Origin& origin);
  void reload();
  void close();

  void compareWith(const Origin& origin);
  void stopComparing();

  const Origin& origin() const { return origin_; }

  const Origin& otherOrigin() const { return otherOrigin_; }

  /// Null while nothing is open.
  const std::shared_ptr<const Dump>& dump() const { return partDump_ ? partDump_ : input_.dump; }

  /// What the origin holds, whatever part of it is shown.
  const std::shared_ptr<const Dump>& whole() const { return input_.dump; }

  /// One of the dumps that a tree or a run holds, and where to look in it.
  struct InnerDump {
    std::function<Dump(const Context&, const Settings&)> make;
    std::string name;
    std::string area;  ///< of the workspace to show; without one, the first that fits
    std::string batch;
    const Rule* rule = nullptr;  ///< of the finding to go to
    bool keepsView = false;      ///< it takes the place of the open part, as a reload would
  };

  void openPart(const InnerDump& part);
  void reloadPart();

  bool hasParts() const { return tree() || run(); }

  bool showsPart() const { return partDump_ != nullptr; }

  const std::string& partName() const { return part_.name; }

  /// Null unless a folder of dumps or a report is open.
  const std::shared_ptr<const RunOrigin>& run() const { return input_.run; }

  /// Null unless a TensorRT-LLM tree is open.
  const trtllm::SharedTree& tree() const { return input_.tree; }

  /// Nothing until one is chosen. It is kept apart from the settings, where --model, --tp and --cp
  /// speak of a batch.
  const std::optional<trtllm::ModelSpec>& spec() const { return spec_; }

  void setSpec(const trtllm::ModelSpec& spec);

  /// Null unless two dumps are compared.
  const std::shared_ptr<const Dump>& other() const { return other_.dump; }

  /// Null unless profiling tables are open. They have no batch.
  const std::shared_ptr<const profiling::Profile>& profile() const { return input_.profile; }

  const std::shared_ptr<const profiling::Profile>& otherProfile() const { return other_.profile; }

  /// Null until intake has made it.
  const std::shared_ptr<const intake::Batch>& batch() const { return intake_.batch; }

  const std::vector<BatchEntry>& batches() const { return intake_.batches; }

  /// Opens the batch so many places on in the list, if there is one.
  void stepBatch(int steps);

  const tokenizer::SharedTokenizer& tokenizer() const { return intake_.tokenizer; }

  const Settings& userSettings() const { return settings_; }

  /// The user's, completed from the dump and the tokenizer.
  Settings effectiveSettings() const;

  /// No values unset the option. A value that it does not take is reported, and changes nothing.
  void changeSetting(const Option& option, const std::vector<std::string>& values);
  /// For a form's field, where an empty text unsets the option.
  void editSetting(const Option* option, const QString& text);
  void replaceSettings(Settings settings);

  /// What gives the CLI the same result: the user's, with the open batch and the spec among them.
  Settings settingsOnScreen() const;
  /// Those of a settings file. It may throw Error.
  void takeStoredSettings(Settings settings);

  /// For the dump that is open, or about to be.
  void useTokenizer(const std::string& source);

 Q_SIGNALS:
  /// Another input is open, or none. With `reloaded` it is the same one, read again.
  void dumpChanged(bool reloaded);
  /// Unlike dumpChanged, not for a part.
  void inputChanged(bool reloaded);
  void partOpened(const std::string& area, const batchscope::Rule* rule);
  void specChanged();
  void otherChanged(bool reloaded);
  void settingsChanged();
  void batchChanged();

  void openFailed(const QString& message);
  void settingRefused(const QString& message);
  void intakeFailed(const QString& message);

 private:
  Settings settingsFor(const Origin& origin) const;
  void takeInput(const Origin& origin, Input input);
  void takePart(const InnerDump& part, std::shared_ptr<const Dump> made);
  QString obstacleToComparing(const Input& other) const;
  void startIntake();
  void takeIntake(IntakeResult result);

  JobRunner& jobs_;
  Settings settings_;
  Origin origin_;
  Origin otherOrigin_;
  Origin opening_;
  std::optional<std::string> tokenizerForNextDump_;
  Input input_;
  InnerDump part_;
  std::shared_ptr<const Dump> partDump_;
  std::optional<trtllm::ModelSpec> spec_;
  Input other_;
  IntakeResult intake_;
};

}  // namespace batchscope::gui
