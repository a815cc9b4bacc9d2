#include "app/common/window_usage.h"

#include "engine/check/areas.h"

namespace batchscope::gui {

Usage windowUsage() {
  OptionList batchOptions = storableOptions();
  std::erase(batchOptions, &options::output);
  std::erase(batchOptions, &options::json);
  batchOptions.push_back(&options::settings);
  return {
      .name = "batchscope",
      .summary = std::string(programSummary),
      .example = "batchscope batch.pt --tokenizer path/to/model --cp 2",
      .operands = {{.name = "INPUT",
                    .help = "A dump, a dataset, a run's folder or report, profiling tables or a "
                            "TensorRT-LLM tree; a second input to compare with; a tokenizer",
                    .required = false,
                    .repeated = true}},
      .groups = {
          {"Window",
           {&sampleOption, &defaultSampleOption, &promptOption, &workspaceOption, &viewOption,
            &goToOption, &followOption, &themeOption, &screenshotOption, &sizeOption}},
          {"As in batchscope-cli", batchOptions}}};
}

}  // namespace batchscope::gui
