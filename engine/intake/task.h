#pragma once

#include <cstdint>
#include <optional>

#include "engine/core/options.h"
#include "engine/core/settings.h"

namespace batchscope::intake {

/// What a batch trains. The order is that of the choices of --task.
enum class Task : uint8_t { Causal, Masked, Seq2seq, Classify, Preference, Rollout, Unknown };

namespace detail {

inline constexpr auto taskNames =
    options::detail::words("causal", "masked", "seq2seq", "classify", "preference", "rollout");

}  // namespace detail

inline constexpr Option taskOption{
    .name = "task",
    .type = OptionType::Choice,
    .label = "Task",
    .help = "What the batch trains, in place of what the model's config and the batch show",
    .valueName = "NAME",
    .unsetLabel = "detect",
    .choices = detail::taskNames,
};

std::string_view nameOf(Task task);

/// Returns whether the labels of such a batch are the next tokens of its ids.
inline bool predictsNextToken(Task task) {
  return task == Task::Causal || task == Task::Preference || task == Task::Rollout;
}

/// Returns the task that the user has stated, if any.
std::optional<Task> statedTask(const Settings& settings);

/// Returns the task of the model that a tokenizer came with, if any. It is only a hint, since one
/// checkpoint is tuned for many tasks.
std::optional<Task> modelTask(const Settings& settings);

/// Returns the task that a class such as LlamaForCausalLM is made for, if its name tells.
std::optional<Task> taskOfArchitecture(std::string_view architecture, bool isEncoderDecoder);

/// A task, and the words that complete "since ...".
struct FoundTask {
  Task task = Task::Unknown;
  std::string because;
};

}  // namespace batchscope::intake
