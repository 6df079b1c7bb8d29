"""logind, screen lockers, notifications and a user's systemd, on the private bus that is named.

Each acts as its source does: systemd 252, kscreenlocker 5.27, xfce4-screensaver 4.18,
mate-screensaver 1.26, and light-locker 1.8 under LightDM. The test plays the user, through `Do`.
"""

import os
import sys

import dbus
import dbus.bus
import dbus.lowlevel
import dbus.mainloop.glib
import dbus.types
from gi.repository import GLib

LOGIND = "org.freedesktop.login1"
ROOT = "/org/freedesktop/login1"
PROPERTIES = "org.freedesktop.DBus.Properties"


class Failure(Exception):
    """Its argument is the name of a D-Bus error."""


class Service:
    """Has a connection of its own. A method gives its signature and values, or else no reply."""

    def __init__(self, name):
        self.bus = dbus.bus.BusConnection(sys.argv[1])
        self.bus.set_exit_on_disconnect(False)
        self.bus.add_message_filter(self.dispatch)
        self.bus.request_name(name)

    def dispatch(self, _bus, call):
        if not isinstance(call, dbus.lowlevel.MethodCallMessage):
            return dbus.lowlevel.HANDLER_RESULT_NOT_YET_HANDLED
        self.path = call.get_path()
        try:
            if not hasattr(self, call.get_member()):
                raise Failure("org.freedesktop.DBus.Error.UnknownMethod")
            result = getattr(self, call.get_member())(*call.get_args_list())
            if result is not None:
                reply = dbus.lowlevel.MethodReturnMessage(call)
                reply.append(*result[1:], signature=result[0])
                self.bus.send_message(reply)
        except Failure as failure:
            self.bus.send_message(dbus.lowlevel.ErrorMessage(call, str(failure), str(failure)))
        return dbus.lowlevel.HANDLER_RESULT_HANDLED

    def emit(self, path, interface, name, signature="", *values):
        signal = dbus.lowlevel.SignalMessage(path, interface, name)
        signal.append(*values, signature=signature)
        self.bus.send_message(signal)

    def die(self):
        self.bus.flush()
        self.bus.close()


def path_of(session):
    return f"{ROOT}/session/{session}"


class Logind(Service):
    def __init__(self, world):
        super().__init__(LOGIND)
        self.world = world
        self.asked = []
        self.inhibitors = 0

    def find(self, session):
        session = self.world.display if session == "auto" else session
        if session not in self.world.sessions:
            raise Failure(LOGIND + ".NoSuchSession")
        return session

    def GetSession(self, session):
        return "o", path_of(self.find(session))

    def ListSessions(self):
        return "a(susso)", [(name, session["User"][0], "owner", session["Seat"][0], path_of(name))
                            for name, session in self.world.sessions.items()]

    def GetAll(self, _interface):
        self.world.looks += 1
        session = self.world.sessions.get(self.path.split("/")[-1])
        if session is None:
            raise Failure("org.freedesktop.DBus.Error.UnknownObject")
        return "a{sv}", session

    def Get(self, interface, name):
        return "v", self.GetAll(interface)[1][name]

    def LockSession(self, session):
        self.asked.append(self.find(session))
        self.signal(self.find(session), "Lock")
        return ("",)

    def signal(self, session, name):
        self.emit(path_of(session), LOGIND + ".Session", name)
        if name == "Lock" and self.world.locker and self.world.locker.session == session:
            GLib.idle_add(self.world.locker.hear_lock)

    def Inhibit(self, *_):
        kept, given = os.pipe()
        self.inhibitors += 1
        GLib.io_add_watch(kept, GLib.IO_HUP, self.drop_inhibitor)
        descriptor = dbus.types.UnixFd(given)
        os.close(given)
        return "h", descriptor

    def drop_inhibitor(self, kept, _condition):
        os.close(kept)
        self.inhibitors -= 1


class Locker:
    """`screen` is open, locked, or in grace, where any input opens it."""

    screen = "open"
    locks = True

    def __init__(self, world, session):
        self.world = world
        self.session = session

    def show(self, screen):
        was_open, self.screen = self.screen == "open", screen
        if was_open != (screen == "open"):
            self.tell(screen != "open")

    def hear_lock(self):
        if self.locks:
            self.show("locked")

    def turn_off(self):
        self.locks = False

    def idle(self):
        if self.screen == "open":
            self.show("grace")

    def nudge(self):
        if self.screen == "grace":
            self.show("open")

    def password(self):
        self.show("open")


class Kde(Locker):
    def tell(self, covered):
        self.world.change(self.session, LockedHint=covered)


class ScreenSaver(Locker, Service):
    """Xfce's and MATE's. Being active says nothing of a lock, and `Lock` may get no reply."""

    def __init__(self, world, session, kind):
        self.name = f"org.{kind}.ScreenSaver"
        Locker.__init__(self, world, session)
        Service.__init__(self, self.name)

    def tell(self, covered):
        self.emit("/" + self.name.replace(".", "/"), self.name, "ActiveChanged", "b", covered)

    def Lock(self):
        self.hear_lock()

    def GetActive(self):
        return "b", self.screen != "open"


class LightLocker(Locker, Service):
    """Its `ActiveChanged` is the monitor's blanking. The password goes to LightDM's greeter."""

    NAME = "org.freedesktop.ScreenSaver"
    blanked = False

    def __init__(self, world, session):
        with open("/proc/self/comm", "w") as name:
            name.write("light-locker")
        Locker.__init__(self, world, session)
        Service.__init__(self, self.NAME)

    def tell(self, _covered):
        pass

    def blank(self, blanked):
        self.blanked = blanked
        self.emit("/org/freedesktop/ScreenSaver", self.NAME, "ActiveChanged", "b", blanked)

    def idle(self):
        self.blank(True)

    def nudge(self):
        self.blank(False)

    def GetActive(self):
        return "b", self.blanked

    def Lock(self):
        self.hear_lock()
        if self.world.sessions[self.session]["Active"]:
            GLib.timeout_add(1000, self.greet)
        return ("",)

    def greet(self):
        self.world.logind.signal(self.session, "Lock")
        self.world.activate("greeter")

    def password(self):
        self.world.logind.signal(self.session, "Unlock")
        self.show("open")
        GLib.timeout_add(300, self.world.activate, self.session)


class Xfconf(Service):
    """It has no property that was never set."""

    def __init__(self, world):
        super().__init__("org.xfce.Xfconf")
        self.world = world

    def GetProperty(self, channel, name):
        if (channel, name) != ("xfce4-screensaver", "/lock/enabled") or self.world.locker.locks:
            raise Failure("org.xfce.Xfconf.Error.PropertyNotFound")
        return "v", False


class Accounts(Service):
    password_mode = 0

    def __init__(self):
        super().__init__("org.freedesktop.Accounts")

    def FindUserById(self, user):
        return "o", f"/org/freedesktop/Accounts/User{user}"

    def Get(self, _interface, name):
        return "v", {"PasswordMode": dbus.Int32(self.password_mode)}[name]


class Notifications(Service):
    NAME = "org.freedesktop.Notifications"

    def __init__(self):
        super().__init__(self.NAME)
        self.shown = {}
        self.all = []

    def GetCapabilities(self):
        return "as", ["actions", "body", "body-markup"]

    def Notify(self, _name, replaces, _icon, summary, body, actions, _hints, _timeout):
        self.all.append(f"{summary}: {body} [{' '.join(actions[1::2])}]\n")
        number = replaces if replaces in self.shown else len(self.all)
        self.shown[number] = self.all[-1]
        return "u", number

    def CloseNotification(self, number):
        self.shown.pop(number, None)
        return ("",)

    def click(self, action):
        for number in self.shown:
            self.emit("/org/freedesktop/Notifications", self.NAME, "ActionInvoked", "us", number,
                      action)


class UserManager(Service):
    def __init__(self):
        super().__init__("org.freedesktop.systemd1")
        self.environment = {}
        self.calls = []
        self.units = {}
        # The one to which any process belongs.
        self.own_unit = "its_own"

    def LoadUnit(self, unit):
        self.units.setdefault(unit, {"Id": unit, "ActiveState": "active",
                                     "UnitFileState": "disabled"})
        return "o", f"/org/freedesktop/systemd1/unit/_{list(self.units).index(unit)}"

    GetUnit = LoadUnit

    def Get(self, interface, name):
        if interface.endswith(".Unit"):
            return "v", list(self.units.values())[int(self.path.split("_")[-1])][name]
        return "v", dbus.Array([f"{k}={v}" for k, v in self.environment.items()], signature="s")

    def UnsetAndSetEnvironment(self, names, settings):
        self.environment = {k: v for k, v in self.environment.items() if k not in names}
        self.environment.update(setting.split("=", 1) for setting in settings)
        return ("",)

    def Reload(self):
        self.calls.append("reload")
        return ("",)

    def job(self, words):
        self.calls.append(words)
        return "o", "/org/freedesktop/systemd1/job/1"

    def StartUnit(self, unit, _mode):
        return self.job(f"start {unit}")

    def StopUnit(self, unit, _mode):
        return self.job(f"stop {unit}")

    def GetUnitByPID(self, _process):
        return self.LoadUnit(self.own_unit)


class World(Service):
    def __init__(self):
        self.sessions = {}
        self.display = None
        self.looks = 0
        self.locker = None
        self.xfconf = Xfconf(self)
        self.logind = Logind(self)
        self.notifications = Notifications()
        super().__init__("test.Desktop")

    def Do(self, words):
        verb, *arguments = words.split()
        result = getattr(self if hasattr(self, verb) else self.locker, verb)
        result = result(*arguments) if callable(result) else result
        self.logind.bus.flush()
        return "s", "" if result is None else str(result)

    def change(self, session, **properties):
        changed = {k: v for k, v in properties.items() if self.sessions[session][k] != v}
        self.sessions[session].update(changed)
        if changed:
            self.logind.emit(path_of(session), PROPERTIES, "PropertiesChanged", "sa{sv}as",
                             LOGIND + ".Session", changed, [])

    def login(self, session, kind, user=os.getuid()):
        seat = "" if kind in ("ssh", "vnc") else "seat0"
        self.sessions[session] = {
            "Id": session, "Type": {"ssh": "tty", "vnc": "x11"}.get(kind, kind), "Class": "user",
            "Remote": not seat, "Active": True, "State": "active", "LockedHint": False,
            "Seat": dbus.Struct((seat, dbus.ObjectPath(f"{ROOT}/seat/seat0" if seat else "/"))),
            "User": dbus.Struct((dbus.UInt32(int(user)), dbus.ObjectPath(f"{ROOT}/user/_{user}")))}
        if seat:
            self.activate(session)
        # The user's display session changes only for one of a better type.
        held = self.sessions.get(self.display)
        if int(user) == os.getuid() and (not held or (held["Type"] == "tty" and kind != "tty")):
            self.display = session

    def login_behind(self, session, kind):
        front = next(name for name, held in self.sessions.items() if held["Active"])
        self.login(session, kind)
        self.activate(front)

    def activate(self, chosen):
        for name, session in self.sessions.items():
            if session["Seat"][0]:
                state = "active" if name == chosen else "online"
                self.change(name, Active=name == chosen,
                            State="closing" if session["State"] == "closing" else state)

    def linger(self, session):
        self.change(session, State="closing")

    def remove(self, session):
        del self.sessions[session]

    def hint(self, session, locked):
        self.change(session, LockedHint=locked == "1")

    def active(self, session):
        return self.sessions[session]["Active"]

    def asked(self, session):
        return self.logind.asked.count(session)

    def loginctl_lock(self, session):
        self.logind.signal(session, "Lock")

    def inhibitors(self):
        return self.logind.inhibitors

    def sleep(self, starting):
        self.logind.emit(ROOT, LOGIND + ".Manager", "PrepareForSleep", "b", starting == "1")

    def stop_logind(self):
        self.logind.die()

    def start_logind(self):
        self.logind = Logind(self)

    def run(self, kind, session):
        if kind in ("xfce", "mate"):
            self.locker = ScreenSaver(self, session, kind)
        else:
            self.locker = {"kde": Kde, "light-locker": LightLocker}[kind](self, session)

    def password(self):
        self.locker.password() if self.locker else self.hint("c7", "0")

    def run_accounts(self):
        self.accounts = Accounts()

    def drop_password(self):
        self.accounts.password_mode = 2

    def stop_xfconf(self):
        self.xfconf.die()

    def crash(self):
        self.locker.die()
        self.locker = None

    def notices(self):
        return "".join(self.notifications.shown.values())

    def noticed(self):
        return "".join(self.notifications.all)

    def click(self, action):
        self.notifications.click(action)

    def run_manager(self, *settings):
        self.manager = UserManager()
        self.manager.UnsetAndSetEnvironment([], settings)

    def manage(self, *settings):
        self.manager.UnsetAndSetEnvironment([], settings)

    def runs_as(self, unit):
        self.manager.own_unit = unit

    def unit(self, unit, name, value):
        self.manager.LoadUnit(unit)
        self.manager.units[unit][name] = value

    def managed(self):
        return "\n".join(self.manager.calls + list(self.manager.Get("", "")[1]))


dbus.mainloop.glib.DBusGMainLoop(set_as_default=True)
world = World()
GLib.MainLoop().run()
