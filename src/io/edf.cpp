#include <edflib.h>
#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "io/block_source.hpp"
#include "io/channels.hpp"
#include "io/edf_fault.hpp"
#include "io/formats.hpp"
#include "io/owned.hpp"
#include "io/text/dates.hpp"
#include "io/words.hpp"

namespace samepulse::io {
namespace {

/// EDFlib keeps its open files in a global table.
std::mutex edflib_mutex;

std::string cause_of(int error, const InputFile& file) {
  switch (error) {
    case EDFLIB_FILE_IS_DISCONTINUOUS:
      return "is a discontinuous EDF+D file: split it into continuous ones, as EDFbrowser can";
    case EDFLIB_MAXFILES_REACHED:
      return "can't be opened: 64 EDF files are open already";
    default:
      return "not a valid EDF file: " + edf_fault(file);
  }
}

void close_edf(const edf_hdr_struct* header) {
  const std::scoped_lock lock(edflib_mutex);
  edfclose_file(header->handle);
  delete header;
}

using Header = Owned<edf_hdr_struct, close_edf>;

Header read_header(const InputFile& file) {
  // EDFlib won't open one path twice, so each reader goes through its own descriptor's path.
  const std::string path = fmt::format("/proc/self/fd/{}", file.descriptor());
  auto header = std::make_unique<edf_hdr_struct>();
  const std::scoped_lock lock(edflib_mutex);
  if (edfopen_file_readonly(path.c_str(), header.get(), EDFLIB_DO_NOT_READ_ANNOTATIONS) != 0)
    file.request().refuse(cause_of(header->filetype, file));
  return Header(header.release());
}

double seconds(long long ticks) {
  return static_cast<double>(ticks) / EDFLIB_TIME_DIMENSION;
}

std::optional<double> start_of(const edf_hdr_struct& header) {
  // 1 January 1985 is how EDF says that the date is unknown or withheld.
  if (header.startdate_year == 1985 && header.startdate_month == 1 && header.startdate_day == 1) {
    return std::nullopt;
  }
  const auto day = unix_day_s(header.startdate_year, header.startdate_month, header.startdate_day);
  if (!day) return std::nullopt;
  return *day + header.starttime_hour * 3600.0 + header.starttime_minute * 60.0 +
         header.starttime_second + seconds(header.starttime_subsecond);
}

class EdfSource final : public BlockSource {
 public:
  explicit EdfSource(InputFile file) : file_(std::move(file)) {
    const edf_hdr_struct& header = *header_;
    std::vector<Channel> all;
    for (std::size_t i = 0; i < static_cast<std::size_t>(header.edfsignals); ++i) {
      const edf_param_struct& signal = header.signalparam[i];
      all.push_back({std::string(trim(signal.label)), i, signal.transducer, signal.physdimension});
    }
    channels_ = choose_channels(all, file_.request());

    // Oximeters list a slow "Pulse", their heart rate, beside the wave. Only the fastest are kept.
    const auto per_record = [&](const Channel& c) {
      return header.signalparam[c.index].smp_in_datarecord;
    };
    const int most = per_record(*std::ranges::max_element(channels_, {}, per_record));
    std::erase_if(channels_, [&](const Channel& c) { return per_record(c) != most; });

    const bool plus =
        header.filetype == EDFLIB_FILETYPE_EDFPLUS || header.filetype == EDFLIB_FILETYPE_BDFPLUS;
    info_ = {.format = plus ? "EDF+" : "EDF",
             .rate_hz = file_.request().rate_hz(most / seconds(header.datarecord_duration)),
             .channels = names_of(channels_),
             .polarity = file_.request().polarity(),
             .calendar_offset_s = start_of(header),
             .longest_pause_s = file_.request().options.longest_pause_s};
    roles_ = find_roles(all, channels_, file_.request());
    info_.others = others_of(roles_);
    for (const RoleChannel& role : roles_) channels_.push_back(all[role.index]);
  }

 private:
  void read_block(Block& block) override {
    constexpr int kBlockLength = 4096;
    const auto per_record = [&](std::size_t c) {
      return header_->signalparam[channels_[c].index].smp_in_datarecord;
    };
    int most = 1;
    for (std::size_t c = 0; c < channels_.size(); ++c) most = std::max(most, per_record(c));
    const int records = kBlockLength / most + 1;
    for (std::size_t c = 0; c < channels_.size(); ++c) {
      const int length = records * per_record(c);
      block[c].resize(static_cast<std::size_t>(length));
      const int count = edfread_physical_samples(
          header_->handle, static_cast<int>(channels_[c].index), length, block[c].data());
      if (count < 0) file_.request().refuse("its samples can't be read to their end");
      block[c].resize(static_cast<std::size_t>(count));
    }
  }

  InputFile file_;
  Header header_ = read_header(file_);
  /// In the order of a block.
  std::vector<Channel> channels_;
};

}  // namespace

std::unique_ptr<Source> open_edf(InputFile file) {
  return std::make_unique<EdfSource>(std::move(file));
}

}  // namespace samepulse::io
