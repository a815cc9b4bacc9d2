#include "tests/engine/profiling_case.h"

#include <fmt/ranges.h>

#include "engine/core/text.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/loading/load.h"
#include "engine/profiling/queries/lookup.h"
#include "tests/support/one_call.h"

namespace batchscope::test {

std::string kernelCsv(const std::vector<std::string>& rows, std::string_view moreColumns,
                      std::string_view side) {
  std::string csv = fmt::format("{0} Shapes,{0} Data Types,Duration(us){1}{2}\n", side,
                                moreColumns.empty() ? "" : ",", moreColumns);
  for (const std::string& row : rows) {
    std::vector<std::string_view> cells = splitAtAny(row, " ");
    std::ranges::replace(cells, std::string_view("-"), std::string_view(""));
    csv += fmt::format("\"{}\"\n", fmt::join(cells, "\",\""));
  }
  return csv;
}

profiling::Profile databaseWith(std::string_view mapping, const ProfileFiles& tables,
                                std::string_view flagWords) {
  ProfileFiles files{{"op_mapping.yaml", std::string(mapping)}};
  for (const auto& [kernel, content] : tables) {
    files[kernel + ".csv"] = content;
  }
  return profiling::loadDatabase("database", files, flags(flagWords), strictContext().progress);
}

profiling::Profile databaseOfOp(std::string_view entry, const ProfileFiles& tables,
                                std::string_view op) {
  return databaseWith(fmt::format("operator_mappings:\n  {}: {{{}}}\n", op, entry), tables);
}

profiling::Profile flatProfile(std::string_view content, std::string_view flagWords) {
  return profiling::loadProfile(Scratch().write("times.csv", content), flags(flagWords),
                                strictContext().progress);
}

profiling::QueryTensor queryTensor(Shape shape, std::string_view dtype) {
  return {std::move(shape), &profiling::queryDtypeNamed(dtype)};
}

profiling::Query queryWith(const std::vector<Shape>& shapes, std::string_view dtype) {
  profiling::Query query{.op = "op"};
  for (const Shape& shape : shapes) {
    query.inputs.emplace_back(queryTensor(shape, dtype));
  }
  return query;
}

profiling::Answer answerTo(const profiling::Profile& profile, const profiling::Query& query,
                           std::string_view flagWords) {
  return profiling::lookUp(strictContext(), profile, {query}, flags(flagWords)).front();
}

QString answerText(const profiling::Answer& answer) {
  const auto ends = [&answer] {
    return std::vector{answer.sources.front().x, answer.sources.back().x};
  };
  std::string text(nameOf(answer.basis));
  if (answer.basis == profiling::Basis::Miss) {
    text += fmt::format(" {}", nameOf(answer.miss));
    text += answer.sources.empty() ? "" : fmt::format(" {} {}", answer.x, ends());
    return QString::fromStdString(text);
  }
  text += fmt::format(" {:g}", answer.microseconds);
  if (answer.sources.size() == 1) {
    text += fmt::format(" {} row {}{}", answer.kernel, answer.sources.front().row,
                        answer.isPadded ? " padded" : "");
  } else if (answer.sources.size() == 2) {
    text += fmt::format(" {} {} {} in {}", answer.kernel, nameOf(answer.method), answer.x, ends());
  }
  return QString::fromStdString(text + fmt::format(" @{:.2g}", answer.confidence));
}

QString lookedUp(const profiling::Profile& profile, const profiling::Query& query,
                 std::string_view flagWords) {
  return answerText(answerTo(profile, query, flagWords));
}

QString curvesIn(const profiling::Profile& profile) {
  QStringList curves;
  for (const profiling::Table& table : profile.tables) {
    for (const profiling::Curve& curve : table.curves) {
      std::string text = fmt::format("{} ({})", table.name, table.labelOf(curve));
      for (const profiling::Sample& point : curve.set.points) {
        text += fmt::format(" {}:{:g}", point.x, point.y);
      }
      curves << QString::fromStdString(text);
    }
  }
  return curves.join("; ");
}

QString faultsIn(const profiling::Profile& profile) {
  QStringList parts;
  for (const Finding& finding : checkProfile(strictContext(), profile, {}).findings()) {
    const std::string rows = finding.row ? fmt::format(" {}", toVector(finding.offenders)) : "";
    parts << outlineOf({finding}) + QString::fromStdString(rows);
  }
  return parts.join("; ");
}

}  // namespace batchscope::test
