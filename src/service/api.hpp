#pragma once

#include "service/demo.hpp"
#include "service/pairing.hpp"
#include "service/recovery.hpp"
#include "service/vouching.hpp"

namespace samepulse::service {

/// Checks who asks, and routes the request. Nothing under /api/ but the ways to get a credential
/// is answered without one.
class Api final : public net::Handler {
 public:
  /// `demo` may be null.
  Api(Hub& hub, Vouching& vouching, Demo* demo)
      : hub_(hub), vouching_(vouching), demo_(demo), admission_(hub), recovery_(hub) {}

  void answer(const net::Request& request, const Reply& reply) override;
  std::variant<net::Response, net::Upgrade> upgrade(const net::Request& request) override;

 private:
  void check_address(const net::Request& request) const;
  Caller identify(const net::Request& request);
  net::Response respond(const std::function<net::Response()>& work) const;
  net::Response answer_openly(const net::Request& request) const;
  net::Response answer_caller(const Caller& caller, const net::Request& request);
  net::Response answer_owner(const Caller& caller, const net::Request& request);
  [[nodiscard]] std::string about(const std::string& address) const;
  std::unique_ptr<net::Conversation> link(const std::string& credential, net::Peer& peer);

  Hub& hub_;
  Vouching& vouching_;
  Demo* demo_;
  Admission admission_;
  Recovery recovery_;
  /// By credential: 200, then 100 a second.
  net::Allowances requests_{{200, 100}};
};

}  // namespace samepulse::service
