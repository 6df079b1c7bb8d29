#include "core/match/paper_segment.hpp"

#include <utility>

#include "core/signal/wipe.hpp"

namespace samepulse::match {

PaperPreprocessor::PaperPreprocessor() : check_(signal::kSegmentRateHz, signal::kSegmentS) {
  raw_.reserve(signal::samples_in(signal::kSegmentS, signal::kSegmentRateHz));
}

PaperSegment PaperPreprocessor::prepare(const signal::Trace& trace, Stretch stretch) {
  PaperSegment segment;
  std::pair best_rank{false, -HUGE_VAL};
  for (std::size_t channel = 0; channel < trace.sensor().channels; ++channel) {
    const signal::Samples cells = stretch.of(trace.channel(channel));
    if (cells.empty()) continue;
    raw_.assign(cells.begin(), cells.end());
    const signal::PulseEvidence evidence = check_.judge(raw_);
    const auto quality = cleaner_.clean(raw_, evidence.is_inverted(trace.sensor().polarity));
    const std::pair rank{evidence.plausible(), quality.score()};
    if (rank <= best_rank) continue;

    best_rank = rank;
    const bool heavy = quality.corruption == signal::Corruption::heavy;
    segment.status = heavy ? PaperSegment::Status::corrupted : PaperSegment::Status::usable;
    if (!evidence.plausible()) segment.status = PaperSegment::Status::no_pulse;
    segment.evidence = evidence;
    cleaner_.cut_window(0, segment.windows[0]);
    cleaner_.cut_window(raw_.size() - kWindowSamples, segment.windows[1]);
  }
  return segment;
}

void PaperPreprocessor::wipe() {
  check_.wipe();
  cleaner_.wipe();
  signal::wipe(raw_);
}

}  // namespace samepulse::match
