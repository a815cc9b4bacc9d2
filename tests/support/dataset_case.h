#pragma once

// Datasets that are made for a test, and scans of them.

#include <map>

#include "engine/scan/scan.h"
#include "tests/support/chat_case.h"

namespace batchscope::test {

using DatasetRow = std::map<std::string, Ints>;
using DatasetRows = std::vector<DatasetRow>;

/// Returns input_ids and labels with a masked prompt of 3 tokens. Each seed gives other tokens, all
/// from 10 to 30,000.
DatasetRow soundRow(int64_t seed, int64_t length = 12);
DatasetRows soundRows(int64_t count);

/// See EncodedText for the marks in the text.
DatasetRow chatRow(const ToyModel& model, std::string_view text);

/// Returns a ChatML chat of one question, whose texts hold that number.
std::string numberedChat(int64_t number, bool trainsWhole = false);

std::string jsonLinesOf(const DatasetRows& rows);

/// Returns the index of Megatron for sequences of int32 ids that are a document each.
std::string megatronIndexOf(const std::vector<int32_t>& lengths);

scan::Dataset openedDataset(const std::string& path, const std::string& flagWords = {});
scan::DatasetScan scanOf(const std::string& path, const std::string& flagWords = {},
                         const scan::ScanOptions& options = {});

/// Returns the findings of all splits, as outlineOf gives them.
QString findingsInDataset(const std::string& path, const std::string& flagWords = {});

}  // namespace batchscope::test
