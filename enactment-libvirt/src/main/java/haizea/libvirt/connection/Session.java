package haizea.libvirt.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import haizea.enactment.spi.Hypervisor;
import haizea.formats.io.Xml;
import java.io.IOException;
import java.net.URI;
import java.util.Optional;
import org.libvirt.Connect;
import org.libvirt.Domain;
import org.libvirt.Error.ErrorNumber;
import org.libvirt.LibvirtException;
import org.libvirt.jna.ConnectionPointer;
import org.libvirt.jna.Libvirt;
import org.w3c.dom.Element;

/** One connection to a daemon. Once it is broken it stays so. */
public final class Session extends Connect {
    /** Makes a domain's XML include its console's password. */
    public static final int XML_SECURE = 1;
    /** Lists the domains that run. */
    public static final int ACTIVE = 1;

    private static final int RESTORE_PAUSED = 4;
    private static final int KEEPALIVE_SECONDS = 2;
    private static final int KEEPALIVE_MISSES = 3;

    public interface Call<T> {
        T run() throws LibvirtException, IOException;
    }

    public interface Command {
        void run() throws LibvirtException, IOException;
    }

    private Session(URI uri) throws LibvirtException {
        super(uri.toString());
    }

    /** It hangs, beyond any interrupt, while the daemon is frozen. */
    public static Session to(URI uri) throws IOException {
        NativeLibvirt.load();
        return ask(() -> {
            Session session = new Session(uri);
            unless(ErrorNumber.VIR_ERR_NO_SUPPORT, () -> session.setKeepAlive(KEEPALIVE_SECONDS, KEEPALIVE_MISSES));
            return session;
        });
    }

    public static <T> T ask(Call<T> call) throws IOException {
        try {
            return call.run();
        } catch (LibvirtException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    public static void tell(Command command) throws IOException {
        ask(() -> {
            command.run();
            return true;
        });
    }

    /** Empty if the call fails with that error. */
    public static <T> Optional<T> unless(ErrorNumber expected, Call<T> call) throws LibvirtException, IOException {
        try {
            return Optional.of(call.run());
        } catch (LibvirtException e) {
            if (e.getError().getCode() != expected) {
                throw e;
            }
            return Optional.empty();
        }
    }

    public Optional<Domain> domain(String name) throws LibvirtException, IOException {
        return unless(ErrorNumber.VIR_ERR_NO_DOMAIN, () -> domainLookupByName(name));
    }

    public boolean works() {
        try {
            return isAlive();
        } catch (LibvirtException e) {
            return false;
        }
    }

    /** Restores a saved domain, paused and with its XML as the editor leaves it, which only QEMU's driver can do. */
    public void restore(String path, Editor editor) throws LibvirtException, IOException {
        if (!getType().equals("QEMU")) {
            restore(path);
            return;
        }
        NativeLibvirt.SaveImages calls = NativeLibvirt.load();
        Pointer text = calls.virDomainSaveImageGetXMLDesc(vcp, path, XML_SECURE);
        if (text == null) {
            org.libvirt.Error error = lastError();

            throw error.getCode() == ErrorNumber.VIR_ERR_OPERATION_FAILED
                    ? new Hypervisor.MemoryLost(error.getMessage())
                    : new IOException(error.getMessage());
        }
        Element domain = Xml.parse(text.getString(0, UTF_8.name()));
        Native.free(Pointer.nativeValue(text));
        editor.edit(domain);
        if (calls.virDomainRestoreFlags(vcp, path, Xml.write(domain), RESTORE_PAUSED) < 0) {
            throw new IOException(lastError().getMessage());
        }
    }

    /** Only QEMU's driver has such events. */
    public void listen(MonitorEvents events, String pattern) throws LibvirtException, IOException {
        if (getType().equals("QEMU") && !events.subscribe(vcp, pattern)) {
            throw new IOException(lastError().getMessage());
        }
    }

    ConnectionPointer pointer() {
        return vcp;
    }

    static org.libvirt.Error lastError() {
        return new org.libvirt.Error(Libvirt.INSTANCE.virGetLastError());
    }

    public interface Editor {
        void edit(Element domain) throws LibvirtException, IOException;
    }
}
