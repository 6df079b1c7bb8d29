#pragma once

#include "io/ble/protocol.hpp"
#include "platform/bluetooth/bluez.hpp"

namespace samepulse::platform::bluetooth {

/// What one connection to a sensor leaves for the next.
struct Acquaintance {
  /// In upper case.
  std::string address;
  std::optional<io::ble::Protocol> protocol{};
  /// It asks once at most.
  bool may_bond = true;
  /// From then on, no link without the bond will do.
  bool is_bonded = false;
  /// Whether it has advertised while it was connected, which is how its strength is known.
  bool advertises = false;
};

/// One connection to one sensor, from the search for it to the subscriptions. Its calls throw
/// `Error`, which ends it.
class Connection {
 public:
  struct Packet {
    io::ble::Pipe from;
    std::string bytes;
    double arrived_s;
  };
  struct News {
    std::vector<Packet> packets;
    std::optional<int> strength_dbm;
  };

  /// `sensor` must outlive it. Once `goes_on` says no, its calls throw.
  Connection(Acquaintance& sensor, std::function<bool()> goes_on);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  /// It hangs up, unless the link is another program's.
  ~Connection();

  /// Returns once packets can come.
  void open();
  /// What has come. With nothing, it waits a moment.
  News take();
  /// To Polar's control point.
  void write(std::string_view command);
  /// On `boot_time_s`'s clock. No packet came before.
  [[nodiscard]] double opened_s() const { return opened_s_; }

 private:
  void find();
  [[nodiscard]] std::string best_path() const;
  void connect();
  void choose_protocol();
  [[nodiscard]] std::string characteristic(std::string_view uuid) const;
  void bond();
  void subscribe();
  void scan_for_strength(bool wanted);
  void hear(const Heard& heard);
  void read_socket();
  /// Its defaults, once BlueZ has dropped it.
  [[nodiscard]] const Object& device() const;
  [[noreturn]] void throw_for_access(const Error& error) const;

  Acquaintance& sensor_;
  std::string path_;
  std::string data_path_;
  std::string control_path_;
  io::Descriptor socket_;
  bool is_ours_ = false;
  bool is_connecting_ = false;
  bool is_subscribed_ = false;
  bool was_connected_ = false;
  bool has_dropped_ = false;
  bool scans_ = false;
  double opened_s_ = 0;
  News news_;
  /// Last, since it calls `hear` while it is being made.
  Bluez bluez_;
};

}  // namespace samepulse::platform::bluetooth
