#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "eval/track.hpp"
#include "io/reading.hpp"

namespace samepulse::io {
namespace {

constexpr OtherChannels kWristband{.motion = true, .conductance = true, .temperature = true};

double length_g(const Frame& frame) {
  return std::hypot(frame.motion[0], frame.motion[1], frame.motion[2]);
}

/// A pulse at 25 Hz beside further columns, which hold the same cells in each row.
Recording beside_a_pulse(const std::string& names, const std::string& cells,
                         const ReadOptions& options = {}) {
  std::string text = "time,ppg," + names + "\n";
  for (int i = 0; i < 50; ++i) text += fmt::format("{},{},{}\n", i / 25.0, 500 + i % 7, cells);
  return read_text(text, options);
}

TEST(Roles, MotionGoesByManyNamesAndUnits) {
  for (const auto& [names, cells] : std::vector<std::pair<std::string, std::string>>{
           {"acc_x,acc_y,acc_z", "0,0.6,0.8"},
           {"accZ,accY,accX", "0.8,0.6,0"},
           {"ACCX,ACCY,ACCZ", "0,0.6,0.8"},
           {"gx,gy,gz,ax,ay,az", "9,9,9,0,0.6,0.8"},
           {"acc0,acc1,acc2", "0,0.6,0.8"},
           {"Accel X [mg],Accel Y [mg],Accel Z [mg]", "0,600,800"},
           {"X [mg],Y [mg],Z [mg]", "0,600,800"},
           {"acc_x_mg,acc_y_mg,acc_z_mg", "0,600,800"},
           {"ax (m/s²),ay (m/s^2),az (m/s2)", "0,5.88399,7.84532"},
           {"acc_mag,lin_acc_x,acc_x,acc_y,acc_z", "1,9,0,0.6,0.8"},
           {"acc_x,acc_y,acc_z\ns,,mg,mg,mg", "0,600,800"},
       }) {
    SCOPED_TRACE(names);
    const Recording recording = beside_a_pulse(names, cells);
    EXPECT_EQ(recording.info.channels, Names{"ppg"});
    EXPECT_EQ(recording.info.others, OtherChannels{.motion = true});
    for (const Frame& frame : {recording.frames.front(), recording.frames.back()}) {
      EXPECT_EQ(frame.motion[0], 0);
      EXPECT_NEAR(frame.motion[1], 0.6, 1e-5);
      EXPECT_NEAR(frame.motion[2], 0.8, 1e-5);
    }
  }
}

TEST(Roles, ContactGoesByManyNamesAndUnits) {
  for (const auto& [names, cells] : std::vector<std::pair<std::string, std::string>>{
           {"eda,temp,on_skin", "2,35,1"},
           {"eda,temp,on_skin", "500 kOhm,95°F,1"},
           {"GSR [µS],Skin Temperature (°C),Worn", "2,35,TRUE"},
           {"gsr_kOhm,temperatureF,wear", "500,95,yes"},
           {"Skin resistance [kΩ],skin_temp [°F],contact", "500,95,1"},
           {"eda_uS,die_temp,skinTemp,isWorn", "2,50,35,1"},
           {"EDA,TEMP,onWrist\ns,,nS,°F,", "2000,95,1"},
       }) {
    SCOPED_TRACE(names);
    const Contact contact = beside_a_pulse(names, cells).frames.back().contact;
    EXPECT_FLOAT_EQ(contact.conductance, 2);
    EXPECT_FLOAT_EQ(contact.temperature, 35);
    EXPECT_EQ(contact.on_skin, 1);
  }
  for (const char* cell : {"false", "OFF", "N", "0.003"})
    EXPECT_EQ(beside_a_pulse("worn", cell).frames.back().contact.on_skin, 0) << cell;
}

TEST(Roles, LookAlikesGetNone) {
  for (const std::string names :
       {"x,y,z", "acc_x,acc_y,battery", "gyro_x,gyro_y,gyro_z", "mag_x [mG],mag_y [mG],mag_z [mG]",
        "die_temp,ambient temperature,IMU temp", "eda_phasic,eda [mV],gsr_resistance",
        "contact_lost,not_worn,wear_level", "off_skin,contact [N],contactSupported",
        "accuracy,attempt,template"}) {
    EXPECT_FALSE(beside_a_pulse(names, "0,0,0").info.others.any()) << names;
  }
}

TEST(Roles, ValuesThatCantBeMeantAreMissing) {
  const Frame frame = beside_a_pulse("gsr [ohm],temp,worn", "0,1e300,2").frames.back();
  EXPECT_TRUE(std::isnan(frame.contact.conductance));
  EXPECT_TRUE(std::isnan(frame.contact.temperature));
  EXPECT_TRUE(std::isnan(frame.contact.on_skin));
  EXPECT_TRUE(std::isnan(beside_a_pulse("temp", "ERR").frames.back().contact.temperature));
}

TEST(Roles, SettingsPickThePulseOrLeaveTheRestOut) {
  EXPECT_TRUE(beside_a_pulse("ppg2,eda", "1,2", of_channel("ppg2")).info.others.conductance);
  EXPECT_FALSE(beside_a_pulse("eda", "2", of_channel("eda")).info.others.any());
  ReadOptions options;
  options.pulse_only = true;
  options.longest_pause_s = 15;
  const Recording recording = beside_a_pulse("eda", "2", options);
  EXPECT_FALSE(recording.info.others.any());
  EXPECT_TRUE(std::isnan(recording.frames.back().contact.conductance));
  EXPECT_EQ(recording.info.sensor().longest_pause_s, 15);
}

TEST(Roles, RowsGoOnThroughAPauseAndARisingTemperatureIsNoClock) {
  std::string text = "value;temp;worn;eda\n";
  for (int i = 0; i < 200; ++i) {
    text += fmt::format("{};30,{:03};1;{}\n", i / 50 == 1 ? "" : fmt::format("{},5", i % 7), i,
                        i % 16 == 15 ? "1,125" : "");
  }
  const Recording recording = read_text(text, at_rate(25));
  ASSERT_EQ(recording.frames.size(), 200);
  EXPECT_DOUBLE_EQ(recording.frames[63].time_s, 63 / 25.0);
  EXPECT_TRUE(std::isnan(recording.frames[63].pulse[0]));
  EXPECT_FLOAT_EQ(recording.frames[63].contact.temperature, 30.063F);
  EXPECT_FLOAT_EQ(recording.frames[63].contact.conductance, 1.125);
}

TEST(RealRoles, AWristbandsSlowChannelsHoldTheirLatestSample) {
  REQUIRE_SHARED("data");
  const Recording clip = read(test::shared("data") / "take-offs/off1.hea");
  ASSERT_EQ(clip.info.others, kWristband);
  // The header's first values, over its gains.
  EXPECT_EQ(clip.frames[0].motion, (std::array{-34 / 64.F, -8 / 64.F, 57 / 64.F}));
  EXPECT_FLOAT_EQ(clip.frames[0].contact.conductance, 568 / 200.F);
  EXPECT_FLOAT_EQ(clip.frames[0].contact.temperature, 1667 / 50.F);
  EXPECT_TRUE(std::isnan(clip.frames[0].contact.on_skin));
  for (std::size_t i = 0; i < clip.frames.size(); ++i) {
    ASSERT_EQ(clip.frames[i].motion, clip.frames[i / 2 * 2].motion);
    ASSERT_EQ(clip.frames[i].contact.conductance, clip.frames[i / 16 * 16].contact.conductance);
  }
  // It came off at 600 s.
  EXPECT_GT(clip.frames[64UL * 590].contact.conductance, 0.5);
  EXPECT_LT(clip.frames[64UL * 610].contact.conductance, 0.05);
  EXPECT_NEAR(length_g(clip.frames.back()), 1, 0.1);
}

TEST(RealRoles, ATrackGivesThemBackUnlessTheyWereLeftOut) {
  REQUIRE_SHARED("data");
  const auto path = test::shared("data") / "take-offs/off1.hea";
  const Recording clip = read(path);
  const eval::Track track(*open_recording(path, {}));
  ReadOptions options;
  options.pulse_only = true;
  const eval::Track pulse(*open_recording(path, options));
  EXPECT_FALSE(pulse.sensor().others.any());
  for (std::size_t i = 0; i < clip.frames.size(); ++i) {
    ASSERT_EQ(track.frame(i).motion, clip.frames[i].motion);
    ASSERT_EQ(track.frame(i).contact.conductance, clip.frames[i].contact.conductance);
    ASSERT_EQ(track.frame(i).contact.temperature, clip.frames[i].contact.temperature);
    ASSERT_EQ(pulse.frame(i).pulse[0], clip.frames[i].pulse[0]);
    ASSERT_TRUE(std::isnan(length_g(pulse.frame(i))));
  }
}

TEST(RealRoles, ThePulseReadsWithoutTheFileOfMotion) {
  REQUIRE_SHARED("data");
  const test::TempDir folder;
  for (const char* name : {"off1.hea", "off1.dat", "off1_skin.dat"}) {
    std::filesystem::copy(test::shared("data") / "take-offs" / name, folder.path() / name);
  }
  const Recording clip = read(folder.path() / "off1.hea");
  EXPECT_EQ(clip.info.others, (OtherChannels{.conductance = true, .temperature = true}));
  EXPECT_FLOAT_EQ(clip.frames[0].contact.conductance, 568 / 200.F);
}

TEST(RealRoles, AClipSavedAsTextReadsTheSame) {
  REQUIRE_SHARED("data");
  const Recording clip = read(test::shared("data") / "take-offs/off1.hea");
  std::string text = "time,BVP,acc_x,acc_y,acc_z,EDA,TEMP\n";
  for (const Frame& f : clip.frames) {
    text += fmt::format("{},{},{},{},{},{},{}\n", f.time_s, f.pulse[0], f.motion[0], f.motion[1],
                        f.motion[2], f.contact.conductance, f.contact.temperature);
  }
  const auto values = [](const Frame& f) {
    return std::tuple(f.time_s, f.pulse[0], f.motion, f.contact.conductance, f.contact.temperature);
  };
  EXPECT_TRUE(std::ranges::equal(read_text(text).frames, clip.frames, {}, values, values));
}

TEST(RealRoles, EdfMotionIsInG) {
  REQUIRE_SHARED("data");
  const Recording walk = read(test::shared("data") / "formats/wrist-walk.edf");
  ASSERT_EQ(walk.info.others, OtherChannels{.motion = true});
  double sum = 0;
  for (const Frame& frame : walk.frames) sum += length_g(frame);
  EXPECT_NEAR(sum / static_cast<double>(walk.frames.size()), 1, 0.2);
}

}  // namespace
}  // namespace samepulse::io
