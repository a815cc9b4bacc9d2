#include "app/common/program.h"

#include <csignal>
#include <iostream>
#include <tuple>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/temporary_path.h"

namespace batchscope {

void complain(std::string_view program, std::string_view message) {
  std::cerr << program << ": " << printable(message) << '\n';
}

int runProgram(std::string_view program, const std::function<int()>& run) {
  // A write past `ulimit -f` then fails as a full disk does, and its temporary file is removed.
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  formats::removeTemporariesOnInterrupt();
  try {
    return run();
  } catch (const std::exception& exception) {
    complain(program, explain(exception));
    return exitBadInput;
  }
}

}  // namespace batchscope
