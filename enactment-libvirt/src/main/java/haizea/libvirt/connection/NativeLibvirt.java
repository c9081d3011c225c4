package haizea.libvirt.connection;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import haizea.formats.text.EnvironmentException;
import org.jspecify.annotations.Nullable;
import org.libvirt.Connect;
import org.libvirt.Library;
import org.libvirt.LibvirtException;
import org.libvirt.jna.ConnectionPointer;
import org.libvirt.jna.Libvirt;

/** Loads libvirt's native library, once, and runs the event loop that events and keep-alives need. */
public final class NativeLibvirt {
    public static final String HOW_TO_INSTALL =
            "install it with 'apt-get install libvirt0' or 'dnf install libvirt-libs'";

    /** The two calls that libvirt-java lacks. */
    @SuppressWarnings("MemberName") // They are named as in C.
    public interface SaveImages extends com.sun.jna.Library {
        int virDomainRestoreFlags(ConnectionPointer connection, String path, String xml, int flags);

        @Nullable
        Pointer virDomainSaveImageGetXMLDesc(ConnectionPointer connection, String path, int flags);
    }

    /** Errors come as exceptions, and would also be printed without this. It must stay reachable. */
    private static Libvirt.@Nullable VirErrorCallback silence;

    private static @Nullable SaveImages saveImages;

    private NativeLibvirt() {}

    public static synchronized SaveImages load() {
        if (saveImages == null) {
            try {
                silence = (data, error) -> {};
                Connect.setErrorCallback(silence);
                Library.initEventLoop();
                saveImages = Native.load("virt", SaveImages.class);
            } catch (LinkageError | LibvirtException e) {
                throw new EnvironmentException("mode: libvirt needs libvirt's client library; " + HOW_TO_INSTALL);
            }
            Thread events = new Thread(NativeLibvirt::runEvents, "libvirt events");
            events.setDaemon(true);
            events.start();
        }
        return saveImages;
    }

    private static void runEvents() {
        try {
            Library.runEventLoop();
        } catch (LibvirtException | InterruptedException e) {
            throw new IllegalStateException("libvirt's event loop has ended", e);
        }
    }
}
