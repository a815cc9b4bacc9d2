#include "engine/intake/task.h"

#include <algorithm>
#include <array>

namespace batchscope::intake {
namespace {

std::optional<Task> taskIn(const Settings& settings) {
  const auto* const name = std::ranges::find(detail::taskNames, settings.text(taskOption));
  return name == detail::taskNames.end()
             ? std::nullopt
             : std::optional(static_cast<Task>(name - detail::taskNames.begin()));
}

}  // namespace

std::string_view nameOf(Task task) {
  return task == Task::Unknown ? "unknown" : detail::taskNames.at(static_cast<size_t>(task));
}

std::optional<Task> statedTask(const Settings& settings) {
  return settings.isInferred(taskOption) ? std::nullopt : taskIn(settings);
}

std::optional<Task> modelTask(const Settings& settings) {
  return settings.isInferred(taskOption) ? taskIn(settings) : std::nullopt;
}

std::optional<Task> taskOfArchitecture(std::string_view architecture, bool isEncoderDecoder) {
  static constexpr std::array<std::pair<std::string_view, Task>, 8> endings{
      {{"Classification", Task::Classify},
       {"ForMultipleChoice", Task::Classify},
       {"ForQuestionAnswering", Task::Classify},
       {"ForMaskedLM", Task::Masked},
       {"ForPreTraining", Task::Masked},
       {"ForCausalLM", Task::Causal},
       {"LMHeadModel", Task::Causal},
       {"ForConditionalGeneration", Task::Causal}}};
  for (const auto& [ending, task] : endings) {
    if (architecture.ends_with(ending) && (task == Task::Classify || !isEncoderDecoder)) {
      return task;
    }
  }
  return isEncoderDecoder ? std::optional(Task::Seq2seq) : std::nullopt;
}

}  // namespace batchscope::intake
