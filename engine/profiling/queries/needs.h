#pragma once

// A need is what a query asks of the tables, in their terms.

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/profiling/loading/mapping.h"
#include "engine/profiling/queries/query.h"

namespace batchscope::profiling {

struct ComputeNeed {
  std::vector<Operand> inputs;
  std::optional<int64_t> inputCount;  ///< Only this many of a row's inputs are compared.
  bool isMoe = false;
  std::optional<int64_t> epSize;
};

struct ElementwiseNeed {
  Operand output;
};

struct QShape {
  int64_t tokens = 0;
  int64_t heads = 0;
  int64_t headSize = 0;
};

/// Reads the shape of a Q tensor, or returns nothing if it is none. `headSize` is used only to
/// split the last size of a Q of rank 2.
std::optional<QShape> readQShape(Sizes shape, int64_t headSize);

struct AttentionNeed {
  QShape q;
  std::string dtype;
  int64_t length = 0;
  int64_t sparseMode = 0;
  int64_t keyHeads = 0;
  std::optional<std::string> layout;
};

struct CommunicationNeed {
  int64_t bytes = 0;
  int64_t devices = 0;
  std::optional<int64_t> tier;
};

using Need = std::variant<ComputeNeed, ElementwiseNeed, AttentionNeed, CommunicationNeed>;

/// One look-up. An op that is no composite is a single part.
struct OpPart {
  std::vector<std::string> kernels;
  Need need;
};

/// The exception that is thrown where a query lacks what its mode needs.
struct InvalidQuery {
  std::string lack;  ///< These words complete the sentence "the op needs ...".
};

/// Returns the input at that place, which must be of that rank if one is given. Throws
/// InvalidQuery.
const QueryTensor& inputAt(const Query& query, size_t place, std::optional<size_t> rank = {});

/// Returns the mean of seq_lens, rounded down. Throws InvalidQuery.
int64_t meanLengthOf(const Query& query);

/// Returns the look-ups that a query takes. The entry must be neither bad, free nor unsupported.
/// Throws InvalidQuery.
std::vector<OpPart> partsOf(const Query& query, const OpEntry& entry, Sizes grid);

/// Returns a text such as "128,4096 DT_BF16; 4096,4096 DT_BF16".
std::string needText(const Need& need);

}  // namespace batchscope::profiling
