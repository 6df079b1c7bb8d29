"""BlueZ with one adapter and one sensor, as its docs describe it, for a private bus.

    mock_bluez.py BUS_ADDRESS [SETTING=VALUE ...]

`SETTINGS` lists the settings. The method test.Mock.Set(string) of /mock changes one, or takes a
word of `Bluez.act`. It prints each call that it gets. It plays the file `packets`, which has a line
for each notification: the seconds at which it comes, and its bytes in hex.
"""

import socket
import struct
import sys
import time

import dbus
import dbus.lowlevel
import dbus.mainloop.glib
import dbus.service
from gi.repository import GLib

SETTINGS = {
    "adapter": "on",  # or off, or none
    "allows": "yes",  # or it answers as the bus does to a user without permission
    "sensor": "verity",  # or oh1, uart, strap, heart
    "packets": "/dev/null",
    "pace": "1",
    "in_reach": "yes",
    "status": "0",  # of Polar's answer to a start, such as 13 on the charger
    "pairs": "yes",
    "bonded": "no",
    "has_key": "yes",  # whether what answers under the address knows the bond's key
    "advertises": "yes",  # while it is connected
    "rssi": "-55",
    "acquires": "yes",  # whether characteristics have AcquireNotify
    "in_progress": "no",  # whether the next Connect meets someone else's
    "forgets_after": "30",  # TemporaryTimeout
}

ADAPTER, DEVICE = "org.bluez.Adapter1", "org.bluez.Device1"
CHARACTERISTIC, AGENTS = "org.bluez.GattCharacteristic1", "org.bluez.AgentManager1"
MANAGER, PROPERTIES = "org.freedesktop.DBus.ObjectManager", "org.freedesktop.DBus.Properties"
ADDRESS = "A0:9E:1A:12:34:56"
HCI = "/org/bluez/hci0"
SENSOR = HCI + "/dev_" + ADDRESS.replace(":", "_")
CONTROL, DATA = SENSOR + "/service0040/char0041", SENSOR + "/service0040/char0044"

HEART_RATE = "0000180d-0000-1000-8000-00805f9b34fb"
POLAR, UART = "fb005c8%d-02e7-f387-1cad-8acd2d8df0c8", "6e40000%d-b5a3-f393-e0a9-e50e24dcca9e"
NAMES = {"verity": "Polar Sense 12345621", "oh1": "Polar OH1 12345621", "uart": "Ring\x1b[2J",
         "strap": "Polar H10 12345621", "heart": "HRM-Dual"}
# By measurement. The rates of the pulse are the wrong ones that Polar's known issues list.
OFFERS = {
    "verity": {1: "00018700 01011600 040104", 2: "00013400 01011000 02010800 040103"},
    "oh1": {1: "00018200 01011600", 2: "00013200 01011000 02010800"},
    "strap": {2: "00013200 01011000 02010800"},
}
CAPABILITIES = ("", "DisplayOnly", "DisplayYesNo", "KeyboardOnly", "NoInputNoOutput",
                "KeyboardDisplay")
OTHERS = {"11:22:33:44:55:66": ("Television", []), "C0:00:00:00:00:01": ("TICKR", [HEART_RATE])}


def error(name, text=""):
    return dbus.DBusException(text or name, name="org.bluez.Error." + name)


def later(seconds, action):
    GLib.timeout_add(int(1000 * seconds), lambda: action() and False)


def method(interface, takes="", gives="", **more):
    return dbus.service.method(
        interface, takes, gives, sender_keyword="who", path_keyword="path", **more)


def slow_method(interface):
    return method(interface, async_callbacks=("reply", "fail"))


class Bluez(dbus.service.FallbackObject):
    def __init__(self, bus_address, settings):
        self.bus_address, self.settings = bus_address, settings
        self.bus = dbus.bus.BusConnection(bus_address)
        super().__init__(self.bus, "/")
        self.objects = {}
        self.clients, self.filters, self.scans, self.agents = set(), {}, set(), {}
        self.subscribers = {CONTROL: set(), DATA: set()}
        self.socket = self.connecting = self.began = None
        self.running, self.links, self.clock_set_back, self.seen = {}, 0, 0, time.monotonic()
        with open(settings["packets"], encoding="ascii") as lines:
            rows = [line.split() for line in lines]
        self.packets = [(float(at), bytes.fromhex(text)) for at, text in reversed(rows)]
        if settings["adapter"] != "none":
            self.add(HCI, ADAPTER, Address="00:1A:7D:DA:71:13", Powered=settings["adapter"] == "on")
        if self.says("bonded"):
            self.add_sensor()
        self.bus.add_signal_receiver(self.part, "NameOwnerChanged")
        self.bus.add_message_filter(self.log)
        GLib.timeout_add(200, self.advertise)
        GLib.timeout_add(10, self.play)
        self.bus.request_name("org.bluez")

    def says(self, setting):
        return self.settings[setting] == "yes"

    def holds(self, name):
        return SENSOR in self.objects and self.objects[SENSOR][DEVICE][name]

    def log(self, _bus, message):
        if isinstance(message, dbus.lowlevel.MethodCallMessage):
            self.clients.add(message.get_sender())
            print(message.get_member(), flush=True)
        return dbus.lowlevel.HANDLER_RESULT_NOT_YET_HANDLED

    # Objects and their signals.

    def signal(self, path, interface, name, types, *values, bus=None, to=None):
        message = dbus.lowlevel.SignalMessage(path, interface, name)
        message.append(*values, signature=types)
        if to:
            message.set_destination(to)
        (bus or self.bus).send_message(message)

    def add(self, path, interface, **properties):
        self.objects[path] = {"org.freedesktop.DBus.Introspectable": {}, interface: properties}
        self.signal("/", MANAGER, "InterfacesAdded", "oa{sa{sv}}", path, self.objects[path])

    def remove(self, prefix):
        for path in sorted((one for one in self.objects if one.startswith(prefix)), reverse=True):
            interfaces = list(self.objects.pop(path))
            self.signal("/", MANAGER, "InterfacesRemoved", "oas", path, interfaces)

    def change(self, path, interface, gone=(), **properties):
        self.objects[path][interface].update(properties)
        self.signal(path, PROPERTIES, "PropertiesChanged", "sa{sv}as", interface, properties, gone)

    def add_device(self, address, name, uuids, bonded=False):
        self.add(HCI + "/dev_" + address.replace(":", "_"), DEVICE, Address=address, Name=name,
                 ManufacturerData=dbus.Dictionary({107: dbus.ByteArray(b"3")}, signature="qv"),
                 UUIDs=dbus.Array(uuids, "s"), Paired=bonded, Bonded=bonded, Connected=False,
                 ServicesResolved=False, Adapter=dbus.ObjectPath(HCI))

    def add_sensor(self):
        kind = self.settings["sensor"]
        announced = UART % 1 if kind == "uart" else HEART_RATE
        self.add_device(ADDRESS, NAMES[kind], [announced], self.says("bonded"))

    @method(MANAGER, gives="a{oa{sa{sv}}}")
    def GetManagedObjects(self, who, path):
        if not self.says("allows"):
            raise dbus.DBusException(name="org.freedesktop.DBus.Error.AccessDenied")
        return self.objects

    def part(self, name, _old, new):
        """A client's sessions end with it. Its connections to devices don't."""
        if not new:
            self.clients.discard(name)
            self.agents.pop(name, None)
            self.filters.pop(name, None)
            self.end_scan(name)
            for subscribers in self.subscribers.values():
                subscribers.discard(name)

    # Scans.

    @method(ADAPTER, "a{sv}")
    def SetDiscoveryFilter(self, wanted, who, path):
        types = {"Transport": dbus.String, "RSSI": dbus.Int16, "Pattern": dbus.String}
        if not all(isinstance(value, types.get(key, ())) for key, value in wanted.items()):
            raise error("InvalidArguments")
        if self.settings["adapter"] != "on":
            raise error("NotReady")
        self.filters[who] = wanted

    @method(ADAPTER)
    def StartDiscovery(self, who, path):
        if self.settings["adapter"] != "on":
            raise error("NotReady")
        if who in self.scans:
            raise error("InProgress")
        self.scans.add(who)

    @method(ADAPTER)
    def StopDiscovery(self, who, path):
        if who not in self.scans:
            raise error("Failed", "No discovery started")
        self.end_scan(who)

    def end_scan(self, who):
        self.scans.discard(who)
        for path, interfaces in self.objects.items():
            if not self.scans and interfaces.get(DEVICE, {}).pop("RSSI", None):
                self.change(path, DEVICE, ["RSSI"])

    def report(self, address, rssi, add):
        filters = [self.filters.get(who, {}) for who in self.scans]
        if not any(address.startswith(one.get("Pattern", "")) and rssi >= one.get("RSSI", rssi)
                   for one in filters):
            return
        path = HCI + "/dev_" + address.replace(":", "_")
        if path not in self.objects:
            add()
        least_change = 0 if any(filters) else 8
        if abs(rssi - self.objects[path][DEVICE].get("RSSI", 99)) >= least_change:
            self.change(path, DEVICE, RSSI=dbus.Int16(rssi))

    def advertise(self):
        connected = self.holds("Connected")
        if self.says("in_reach") and (self.says("advertises") or not connected):
            self.report(ADDRESS, int(self.settings["rssi"]), self.add_sensor)
            if self.connecting:
                self.connect()
        for address, (name, uuids) in OTHERS.items():
            self.report(address, -80, lambda: self.add_device(address, name, uuids))
        if connected or self.holds("Bonded") or (self.scans and self.says("in_reach")):
            self.seen = time.monotonic()
        if time.monotonic() > self.seen + float(self.settings["forgets_after"]):
            self.end_attempt()
            self.remove(SENSOR)
        return True

    # Connections.

    @slow_method(DEVICE)
    def Connect(self, who, path, reply, fail):
        if path not in self.objects:
            return fail(dbus.DBusException(name="org.freedesktop.DBus.Error.UnknownObject"))
        if self.holds("Connected"):
            return fail(error("AlreadyConnected"))
        if self.says("in_progress"):
            self.settings["in_progress"] = "no"
            self.connecting = (lambda: None, lambda _error: None)
        if self.connecting:
            return fail(error("InProgress"))
        self.connecting = (reply, fail)

    def end_attempt(self):
        if self.connecting:
            self.connecting[1](error("Failed", "le-connection-abort-by-local"))
        self.connecting = None

    def connect(self):
        self.change(SENSOR, DEVICE, Connected=True)
        self.connecting[0]()
        self.connecting, link = None, self.links
        lacks_key = self.holds("Bonded") and not self.says("has_key")
        later(0.4, lambda: link == self.links and (self.drop() if lacks_key else self.resolve()))

    def resolve(self):
        kind = self.settings["sensor"]
        acquirable = {"NotifyAcquired": False} if self.says("acquires") else {}
        uuids = {"uart": [UART % 1], "heart": [HEART_RATE]}.get(kind, [HEART_RATE, POLAR % 0])
        if DATA not in self.objects and kind != "heart":
            self.add(SENSOR + "/service0040", "org.bluez.GattService1", UUID=uuids[-1])
            self.add(CONTROL, CHARACTERISTIC, UUID=UART % 2 if kind == "uart" else POLAR % 1)
            self.add(DATA, CHARACTERISTIC, UUID=UART % 3 if kind == "uart" else POLAR % 2,
                     MTU=dbus.UInt16(232), **acquirable)
        self.change(SENSOR, DEVICE, UUIDs=dbus.Array(uuids, "s"), ServicesResolved=True)

    @slow_method(DEVICE)
    def Disconnect(self, who, path, reply, fail):
        if not self.connecting and not self.holds("Connected"):
            return fail(error("NotConnected"))
        self.end_attempt()
        link = self.links
        # BlueZ gives profiles 2 s to end.
        later(2 if self.holds("Connected") else 0,
              lambda: (link == self.links and self.drop(), reply()))

    def drop(self):
        if not self.holds("Connected"):
            return
        self.links += 1
        self.running.clear()
        self.close_socket()
        self.change(SENSOR, DEVICE, ServicesResolved=False)
        if not self.holds("Bonded"):
            self.remove(SENSOR + "/")
        self.change(SENSOR, DEVICE, Connected=False)

    # Pairing.

    @method(AGENTS, "os")
    def RegisterAgent(self, agent, capability, who, path):
        if path != "/org/bluez" or capability not in CAPABILITIES:
            raise error("InvalidArguments")
        if who in self.agents:
            raise error("AlreadyExists")
        self.agents[who] = agent

    @method(AGENTS, "o")
    def UnregisterAgent(self, agent, who, path):
        if self.agents.pop(who, None) != agent:
            raise error("DoesNotExist")

    @slow_method(DEVICE)
    def Pair(self, who, path, reply, fail):
        def ask(device):
            try:
                self.bus.call_blocking(who, self.agents[who], "org.bluez.Agent1",
                                       "RequestAuthorization", "o", [device])
                return True
            except dbus.DBusException:
                return False

        if self.holds("Paired"):
            return fail(error("AlreadyExists"))
        if who in self.agents and ask(HCI + "/dev_11_22_33_44_55_66"):
            print("the agent let another device in", flush=True)
        if not (self.says("pairs") and who in self.agents and ask(SENSOR)):
            fail(error("AuthenticationFailed"))
            return self.drop()
        reply()
        self.change(SENSOR, DEVICE, Paired=True, Bonded=True)

    @method(ADAPTER, "o")
    def RemoveDevice(self, device, who, path):
        if (path, device) != (HCI, SENSOR) or device not in self.objects:
            raise error("InvalidArguments")
        self.settings["bonded"] = "no"
        self.drop()
        self.remove(SENSOR)

    # Characteristics.

    def require_link(self, failure="Failed"):
        if not self.holds("ServicesResolved"):
            raise error(failure, "Not connected")

    def require_no_socket(self):
        try:
            if self.socket and self.socket.recv(1) == b"":
                self.close_socket()
        except BlockingIOError:
            raise error("NotPermitted", "Notify acquired") from None
        except OSError:
            self.close_socket()

    def close_socket(self):
        if self.socket:
            self.socket.close()
        self.socket = None

    @method(CHARACTERISTIC)
    def StartNotify(self, who, path):
        self.require_link("NotConnected")
        if path == DATA:
            self.require_no_socket()
        self.subscribers[path].add(who)

    @method(CHARACTERISTIC, "a{sv}", "hq")
    def AcquireNotify(self, options, who, path):
        self.require_link()
        if path != DATA or not self.says("acquires"):
            raise error("NotSupported")
        self.require_no_socket()
        if self.subscribers[DATA]:
            raise error("InProgress")
        self.socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET | socket.SOCK_NONBLOCK)
        with theirs:
            return dbus.types.UnixFd(theirs), 232

    def notify(self, path, packet):
        # Once for each subscriber, and whether or not the value has changed.
        for _ in self.subscribers[path]:
            self.change(path, CHARACTERISTIC, Value=dbus.ByteArray(packet))
        if path == DATA and self.socket:
            try:
                self.socket.send(packet)
            except OSError:
                pass

    @method(CHARACTERISTIC, "aya{sv}", byte_arrays=True)
    def WriteValue(self, command, options, who, path):
        self.require_link()
        if path != CONTROL or options.get("type") != "request":
            raise error("NotSupported")
        status, parameters = self.obey(command[0], command[1], command[2:])
        # The answer overtakes the write's own reply.
        self.notify(CONTROL, b"\xf0" + command[:2] + bytes([status, 0]) + parameters)

    def obey(self, order, measurement, chosen):
        offer = bytes.fromhex(OFFERS[self.settings["sensor"]].get(measurement, ""))
        if not offer:
            return 3, b""
        if order == 1:
            return 0, offer
        if order == 3:
            return (0 if self.running.pop(measurement, None) else 6), b""
        if self.settings["status"] != "0":
            return int(self.settings["status"]), b""
        if measurement in self.running or chosen != offer:
            return (6 if measurement in self.running else 5), b""
        self.running[measurement] = time.monotonic()
        has_factor = measurement == 2 and self.settings["sensor"] == "verity"
        return 0, b"\x05\x01" + struct.pack("<f", 1 / 4096) if has_factor else b""

    def play(self):
        """The wearer's pulse goes on from the first start, whether or not anyone listens."""
        is_uart, now = self.settings["sensor"] == "uart", time.monotonic()
        if self.running or (is_uart and (self.socket or self.subscribers[DATA])):
            self.began = self.began or now
        pace = float(self.settings["pace"])
        while self.began and self.packets and self.packets[-1][0] <= (now - self.began) * pace:
            packet = self.packets.pop()[1]
            if is_uart and self.holds("ServicesResolved"):
                self.notify(DATA, packet)
            elif not is_uart and now > self.running.get(packet[0], now) + 0.75 / pace:
                stamp = struct.unpack("<Q", packet[1:9])[0] - self.clock_set_back
                self.notify(DATA, packet[:1] + struct.pack("<Q", stamp) + packet[9:])
        return True

    # What the test does to it.

    @method("test.Mock", "s")
    def Set(self, text, who, path):
        setting, _, value = text.partition("=")
        if setting not in SETTINGS:
            return self.act(text)
        self.settings[setting] = value
        if text == "in_reach=no":
            self.drop()
        if setting == "status" and self.running:
            self.notify(CONTROL, bytes([1, *self.running]))
            self.running.clear()
        if setting == "adapter" and value != "on":
            self.drop()
            self.remove(HCI) if value == "none" else self.change(HCI, ADAPTER, Powered=False)

    def act(self, word):
        if word == "drop":
            self.clock_set_back += 10**15
            self.drop()
        elif word == "forge":
            forger = dbus.bus.BusConnection(self.bus_address)
            for client in [None, *self.clients]:
                self.signal(SENSOR, PROPERTIES, "PropertiesChanged", "sa{sv}as", DEVICE,
                            {"RSSI": dbus.Int16(-1), "Connected": False}, [], bus=forger, to=client)
                self.signal("/org/freedesktop/DBus", "org.freedesktop.DBus", "NameOwnerChanged",
                            "sss", "org.bluez", ":1.1", "", bus=forger, to=client)
            forger.flush()
        else:
            raise error("InvalidArguments", word)


if __name__ == "__main__":
    dbus.mainloop.glib.DBusGMainLoop(set_as_default=True)
    bluez = Bluez(sys.argv[1], SETTINGS | dict(word.split("=", 1) for word in sys.argv[2:]))
    print("ready", flush=True)
    GLib.MainLoop().run()
