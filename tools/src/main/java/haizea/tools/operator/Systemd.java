package haizea.tools.operator;

import com.sun.jna.Function;
import haizea.config.Console;

/** The service manager, for a unit of {@code Type=notify}. */
final class Systemd {
    private Systemd() {}

    /** Lets {@code systemctl start} return. It does nothing unless systemd waits for it. */
    static void notifyReady(Console console) {
        if (System.getenv("NOTIFY_SOCKET") == null) {
            return;
        }
        try {
            int result = Function.getFunction("libsystemd.so.0", "sd_notify").invokeInt(new Object[] {0, "READY=1"});
            if (result < 0) {
                console.warn("systemd was not told that the server is ready: error " + -result + " from sd_notify");
            }
        } catch (UnsatisfiedLinkError e) {
            console.warn("systemd was not told that the server is ready: " + e.getMessage());
        }
    }
}
