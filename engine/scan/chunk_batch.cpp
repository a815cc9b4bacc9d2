#include "engine/scan/chunk_batch.h"

#include "engine/core/error.h"

namespace batchscope::scan {
namespace {

/// Returns whether a finding comes only of how we read a file that holds nothing but ids.
bool isOfOurMaking(const Finding& finding, const formats::RowFileInfo& file) {
  const std::string_view rule = finding.rule->id;
  return (file.isBareText &&
          (rule == "packing.label-range" || rule == "packing.placeholder-supervised")) ||
         (!file.hasOwnRows && finding.cause == "mid-turn");
}

}  // namespace

intake::Batch batchOfRows(const Split& split, const ColumnPlan& plan, const AlignedRows& rows,
                          const Settled& settled) {
  intake::Batch batch{.name = split.name,
                      .settings = split.settings,
                      .defects = plan.defects,
                      .leftOut = plan.unused,
                      .foreignLabels = plan.foreignLabels,
                      .trainer = plan.recognition.trainer,
                      .trainerBecause = plan.recognition.because,
                      .origin = {.file = split.source},
                      .lexicon = split.lexicon,
                      .chunk = std::make_shared<const intake::Chunk>(
                          intake::Chunk{rows.firstRow, rows.rowOffsets, rows.sampleOffsets(),
                                        settled.mayBePadded, settled.whole})};
  for (size_t index = 0; index < plan.slots.size(); ++index) {
    const PlannedColumn& column = plan.slots[index];
    batch.fields.push_back({{column.role, Tensor(rows.columns[index].dtype, {1, rows.tokens()},
                                                 rows.columns[index].bytes)},
                            column.stored.name,
                            column.isMapped});
  }
  if (split.info().isBareText) {
    // Its trainer takes each next token for a label, and shifts them only once.
    batch.fields.push_back(
        batch.fields.front().replacedBy("labels", *batch.fields.front().tensor()));
    batch.settings.unset(options::labels);
    batch.trainer = nullptr;
  }
  return batch;
}

packing::CheckedBatch checkRows(const Context& context, const Split& split,
                                const intake::Batch& batch, const intake::Collated& collated) {
  packing::CheckedBatch checked = packing::checkCollated(context, batch, collated);
  const auto isOurs = [&split](const Finding& finding) {
    return isOfOurMaking(finding, split.info());
  };
  std::erase_if(checked.verdicts.findings, isOurs);
  std::erase_if(checked.verdicts.unchecked,
                [&isOurs](const Unchecked& unchecked) { return isOurs(Finding(*unchecked.rule)); });
  return checked;
}

packing::CheckedBatch checkFewRows(const Split& split, const ColumnPlan& plan,
                                   const AlignedRows& rows, const Settled& settled) {
  const intake::Batch batch = batchOfRows(split, plan, rows, settled);
  Progress unwatched;
  return aboutFile(split.source, [&] {
    return DeviceRunner(split.settings.text(options::device)).run([&](Device& device) {
      const Context context{device, unwatched};
      return checkRows(context, split, batch, intake::readCollated(context, batch));
    });
  });
}

}  // namespace batchscope::scan
