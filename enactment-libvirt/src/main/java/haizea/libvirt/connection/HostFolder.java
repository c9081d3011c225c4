package haizea.libvirt.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.formats.io.Xml;
import java.io.IOException;
import java.util.Optional;
import java.util.UUID;
import org.libvirt.Error.ErrorNumber;
import org.libvirt.LibvirtException;
import org.libvirt.StoragePool;
import org.w3c.dom.Element;

/** Reads a folder of a host. libvirt has no call for that, so the folder is a transient storage pool for a moment. */
public final class HostFolder {
    public interface Reader<T> {
        T read(Pool folder) throws LibvirtException, IOException;
    }

    private HostFolder() {}

    /** libvirt allows one pool for a folder, so one that an earlier server has left is used again. */
    public static <T> T read(Session session, String path, Reader<T> reader) throws LibvirtException, IOException {
        String name = "haizea-read-" + UUID.nameUUIDFromBytes(path.getBytes(UTF_8));
        Element xml = Xml.parse("<pool type='dir'/>");
        Xml.add(xml, "name").setTextContent(name);
        Xml.add(Xml.add(xml, "target"), "path").setTextContent(path);
        Optional<StoragePool> left =
                Session.unless(ErrorNumber.VIR_ERR_NO_STORAGE_POOL, () -> session.storagePoolLookupByName(name));
        StoragePool pool = left.isPresent() ? left.get() : session.storagePoolCreateXML(Xml.write(xml), 0);
        try {
            return reader.read(new Pool(session, name).refreshed());
        } finally {
            pool.destroy();
        }
    }

    public static String text(Session session, String folder, String file) throws LibvirtException, IOException {
        return read(session, folder, pool -> new String(pool.download(file).readAllBytes(), UTF_8));
    }
}
