#include "engine/profiling/loading/database_table.h"

#include <numeric>

#include <fmt/format.h>

#include "engine/profiling/ascend.h"
#include "engine/profiling/loading/row_parser.h"
#include "engine/profiling/loading/table_building.h"

namespace batchscope::profiling {
namespace {

std::pair<Defect, std::string> defectOf(const formats::Sheet& sheet, TableKind kind) {
  const KernelColumns columns(sheet);
  const bool needsInputs = kind == TableKind::Compute || kind == TableKind::Attention;
  if (columns.durations.empty()) {
    return {Defect::BadTable, "has no Duration(us) or Average Duration(us) column"};
  }
  if (needsInputs && !(columns.inputs.shapes && columns.inputs.dtypes)) {
    return {Defect::BadTable, "needs the columns Input Shapes and Input Data Types"};
  }
  if (kind == TableKind::Elementwise && !(columns.outputs.shapes && columns.outputs.dtypes)) {
    return {Defect::BadTable, "needs the columns Output Shapes and Output Data Types"};
  }
  if (kind == TableKind::Communication && !(columns.messageBytes && columns.devices)) {
    return {Defect::Raw,
            "is raw profiler output, without the columns message_bytes and num_devices"};
  }
  if (kind == TableKind::Attention && !columns.length) {
    return {Defect::Raw, "is raw profiler output, without a column avg_seq_len"};
  }
  return {};
}

std::string textOrBlank(std::optional<int64_t> value) {
  return value ? std::to_string(*value) : "";
}

/// Returns a text such as "x,4096", where x stands for the first size, which the curve runs along.
std::string runningShapeText(Sizes shape) {
  return shape.size() > 1 ? fmt::format("x,{}", fmt::join(shape.subspan(1), ",")) : "x";
}

std::vector<std::string> computeKeyOf(const KernelRow& row, const ascend::Traits& traits) {
  const Sizes first = core(row.inputs[0].shape);
  std::vector<std::string> others;
  std::vector<std::string_view> dtypes;
  std::vector<std::string_view> formats;
  for (const Operand& input : row.inputs) {
    if (!dtypes.empty()) {
      const bool runsAlong = !traits.isMatmul && areEqual(core(input.shape), first);
      others.push_back(runsAlong ? "same" : fmt::format("{}", fmt::join(input.shape, ",")));
    }
    dtypes.emplace_back(input.dtype);
    formats.emplace_back(input.format);
  }
  return {runningShapeText(first), fmt::format("{}", fmt::join(others, ";")),
          fmt::format("{}", fmt::join(dtypes, ";")), fmt::format("{}", fmt::join(formats, ";")),
          textOrBlank(row.epSize)};
}

/// A row that lacks what its kind of table runs along is on no curve.
void addToCurve(CurveCollector& curves, const KernelRow& row, TableKind kind,
                const ascend::Traits& traits) {
  const auto at = [&row](int64_t x) {
    return Sample{static_cast<double>(x), row.microseconds, row.number};
  };
  if (kind == TableKind::Compute && !row.inputs.empty()) {
    curves.add(computeKeyOf(row, traits), at(core(row.inputs[0].shape)[0]));
  } else if (kind == TableKind::Elementwise && !row.outputs.empty()) {
    const Sizes shape = core(row.outputs[0].shape);
    curves.add({runningShapeText(shape), row.outputs[0].dtype}, at(shape[0]));
  } else if (kind == TableKind::Attention && row.length) {
    curves.add({fmt::format("{}", fmt::join(row.inputs[0].shape, ",")), row.inputs[0].dtype,
                textOrBlank(row.sparseMode), textOrBlank(row.keyHeads), row.layout.value_or("")},
               at(*row.length));
  } else if (kind == TableKind::Communication && row.messageBytes) {
    curves.add({textOrBlank(row.devices), textOrBlank(row.tier)}, at(*row.messageBytes));
  }
}

}  // namespace

Table describeTable(const std::string& name, const Mapping& mapping) {
  if (ascend::isCommunication(name) || mapping.lists(name, Mode::Communication)) {
    return {.name = name,
            .kind = TableKind::Communication,
            .defaultMethod = Method::AlphaBeta,
            .xName = "message bytes",
            .keyNames = {"devices", "tier"}};
  }
  if (name == ascend::attentionKernel || mapping.lists(name, Mode::Attention)) {
    return {.name = name,
            .kind = TableKind::Attention,
            .defaultMethod = mapping.sqrtTables.contains(name) ? Method::Sqrt : Method::Linear,
            .xName = "sequence length",
            .keyNames = {"Q", "dtype", "sparse mode", "KV heads", "layout"}};
  }
  if (mapping.lists(name, Mode::Elementwise)) {
    return {.name = name,
            .kind = TableKind::Elementwise,
            .defaultMethod = Method::Linear,
            .xName = "first size of the output",
            .keyNames = {"output", "dtype"}};
  }
  return {.name = name,
          .kind = TableKind::Compute,
          .defaultMethod = Method::Linear,
          .xName = "first size of input 0",
          .keyNames = {"input", "others", "dtypes", "formats", "EP size"}};
}

void readDatabaseTable(Table& table, const Settings& settings) {
  const formats::Sheet& sheet = *table.sheet;
  table.columns.resize(sheet.columns().size());
  std::iota(table.columns.begin(), table.columns.end(), 0);
  std::tie(table.defect, table.defectText) = defectOf(sheet, table.kind);
  if (!table.isUsable()) {
    return;
  }

  const RowParser parser(sheet, table.kind);
  const ascend::Traits traits = ascend::traitsOf(table.name);
  std::vector<KernelRow> rows;
  CurveCollector curves;
  readRows(table, settings, [&](int64_t number) {
    KernelRow row = parser.parse(number);
    if (row.microseconds == 0) {
      table.unmeasuredRows.push_back(number);
    } else if (table.kind != TableKind::Attention || (!row.inputs.empty() && row.length >= 0)) {
      addToCurve(curves, row, table.kind, traits);
      rows.push_back(std::move(row));
    } else {
      table.unplacedRows.push_back(number);
    }
  });
  table.setCurves(curves.finish());
  table.kernelRows =
      std::make_shared<const KernelRows>(std::move(rows), KernelColumns(sheet).epSize.has_value());
}

}  // namespace batchscope::profiling
