#pragma once

// The rules on TensorRT-LLM's test resources. Each family is one file that reads one kind of file,
// with its declarations, messages and check. The tensor of a finding is a path, and its offenders
// are flat indices into that file.

#include "engine/report/finding.h"

namespace batchscope::trtllm {

RuleList fileRules();
RuleList arrayRules();
RuleList promptRules();
RuleList resultRules();
RuleList sidecarRules();
RuleList engineRules();

/// Returns the rules of all families.
inline RuleList allTreeRules() {
  RuleList all;
  for (const RuleList& family :
       {fileRules(), arrayRules(), promptRules(), resultRules(), sidecarRules(), engineRules()}) {
    all.insert(all.end(), family.begin(), family.end());
  }
  return all;
}

// Whoever comes upon a file that is absent, unreadable or unknown reports it under one of these.
namespace rules {
extern const Rule missingFile;
extern const Rule unreadable;
extern const Rule nameUnknown;
}  // namespace rules

}  // namespace batchscope::trtllm
