package haizea.libvirt.connection;

import static java.util.Objects.requireNonNullElse;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.libvirt.jna.ConnectionPointer;
import org.libvirt.jna.Libvirt;

/** Passes on the events of QEMU's monitors on one connection, which libvirt-java cannot. */
public final class MonitorEvents {
    private static final int NAME_IS_A_PATTERN = 1;

    public interface Listener {
        void heard(String domain, String event, String details);
    }

    /** {@code virConnectDomainQemuMonitorEventCallback}. */
    public interface EventCallback extends com.sun.jna.Callback {
        void callback(
                ConnectionPointer connection,
                org.libvirt.jna.DomainPointer domain,
                String event,
                long seconds,
                int micros,
                @Nullable String details,
                Pointer opaque);
    }

    /** Of libvirt-qemu, which comes with libvirt's library. */
    public interface Calls extends com.sun.jna.Library {
        int virConnectDomainQemuMonitorEventRegister(
                ConnectionPointer connection,
                @Nullable Pointer domain,
                String event,
                EventCallback handler,
                @Nullable Pointer opaque,
                @Nullable Pointer free,
                int flags);
    }

    /** The library may call a handler until the process ends, so none may be collected. */
    private static final List<EventCallback> HANDLERS = new CopyOnWriteArrayList<>();

    private final EventCallback handler;

    public MonitorEvents(Listener listener) {
        handler = (connection, domain, event, seconds, micros, details, opaque) ->
                listener.heard(Libvirt.INSTANCE.virDomainGetName(domain), event, requireNonNullElse(details, ""));
        HANDLERS.add(handler);
    }

    /** Tells whether the daemon has agreed. */
    boolean subscribe(ConnectionPointer connection, String pattern) {
        return Native.load("virt-qemu", Calls.class)
                        .virConnectDomainQemuMonitorEventRegister(
                                connection, null, pattern, handler, null, null, NAME_IS_A_PATTERN)
                >= 0;
    }
}
