#include "engine/audit/report.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/text/line_reader.h"

namespace batchscope::audit {
namespace {

void takeLine(ReportFacts& facts, ReportLine& parsed, const formats::LineReader& lines,
              std::string_view text, const RecordVisit& visit) {
  if (auto* record = std::get_if<Record>(&parsed)) {
    ++facts.records;
    facts.ending.reset();
    facts.endOfRecords = lines.endOfLine();
    visit(std::move(*record), text);
  } else if (auto* ending = std::get_if<ReportEnding>(&parsed)) {
    facts.ending = std::move(*ending);
  } else if (auto* header = std::get_if<ReportHeader>(&parsed);
             header != nullptr && !facts.header) {
    facts.header = std::move(*header);
    facts.endOfRecords = lines.endOfLine();
  }
}

}  // namespace

ReportFacts readReport(const std::string& path, Progress& progress, const RecordVisit& visit) {
  return aboutFile(path, [&] {
    formats::LineReader lines(path);
    ReportFacts facts{.isUtf16 = lines.isUtf16()};
    std::string damage;
    while (const std::optional<std::string_view> line = lines.next()) {
      const std::string_view text = trimmed(*line);
      if (text.empty()) {
        continue;
      }
      if (!damage.empty()) {
        fail("{}. Remove that line, and run the audit again with --resume.", damage);
      }
      progress.report("Reading the report", lines.share());
      ReportLine parsed;
      try {
        parsed = parseReportLine(text);
      } catch (const LimitError&) {
        throw;
      } catch (const Error& error) {
        damage = fmt::format("is damaged: line {} {}", lines.lineNumber(), error.what());
      }
      takeLine(facts, parsed, lines, text, visit);
    }
    return facts;
  });
}

std::optional<ReportHeader> readReportHeader(const std::string& path) {
  return aboutFile(path, [&path] {
    formats::LineReader lines(path);
    const std::string_view first = lines.next().value_or("");
    const ReportLine parsed = trimmed(first).ends_with('}') ? parseReportLine(first) : ReportLine();
    const auto* header = std::get_if<ReportHeader>(&parsed);
    return header != nullptr ? std::optional(*header) : std::nullopt;
  });
}

}  // namespace batchscope::audit
