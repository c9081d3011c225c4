package haizea.libvirt.connection;

import haizea.formats.io.Xml;
import haizea.formats.text.Words;
import haizea.libvirt.images.ImageFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.libvirt.Error.ErrorNumber;
import org.libvirt.LibvirtException;
import org.libvirt.StoragePool;
import org.libvirt.StorageVol;
import org.w3c.dom.Element;

/** A host's storage pool, for one action. */
public final class Pool {
    /** libvirt queues all of a download in memory, however slowly it is read, so it is asked for in ranges. */
    static final int RANGE_BYTES = 8 << 20;

    private static final int CHUNK_BYTES = 256 << 10;
    private static final long REFRESH_RETRY_MILLIS = 200;

    /** What an overlay rests on: a volume of the same pool by its name, or any file by its whole path. */
    public record Base(String path, String format) {
        public boolean isInPool() {
            return !path.startsWith("/");
        }
    }

    private final Session session;
    private final StoragePool pool;
    private final String folder;
    private boolean isCurrent;

    public Pool(Session session, String name) throws LibvirtException, IOException {
        this.session = session;
        pool = Session.unless(ErrorNumber.VIR_ERR_NO_STORAGE_POOL, () -> session.storagePoolLookupByName(name))
                .orElseThrow(() -> new IOException("it has no storage pool " + Words.quote(name)));
        if (pool.isActive() != 1) {
            throw new IOException("its storage pool " + Words.quote(name) + " is not started");
        }
        Element xml = Xml.parse(pool.getXMLDesc(0));
        if (!List.of("dir", "fs", "netfs").contains(xml.getAttribute("type"))) {
            throw new IOException(
                    "its storage pool " + Words.quote(name) + " is not a folder, but " + xml.getAttribute("type"));
        }
        folder = Xml.text(xml, "target", "path");
    }

    /** Finds what other hosts have made. libvirt refuses this while it builds a volume. */
    public Pool refreshed() throws LibvirtException, IOException {
        isCurrent = Session.unless(ErrorNumber.VIR_ERR_INTERNAL_ERROR, () -> {
                    pool.refresh(0);
                    return true;
                })
                .isPresent();
        return this;
    }

    public String path(String volume) {
        return volume.startsWith("/") ? volume : folder + "/" + volume;
    }

    public long freeBytes() throws LibvirtException {
        return pool.getInfo().available;
    }

    public List<String> names() throws LibvirtException {
        return List.of(pool.listVolumes());
    }

    /** It may miss a volume that another host has just made, which then cannot be made again. */
    public boolean knows(String name) throws LibvirtException, IOException {
        return lookUp(name).isPresent();
    }

    /** Empty only if there is certainly no such volume. */
    public Optional<StorageVol> find(String name) throws LibvirtException, IOException {
        while (!isCurrent && !knows(name)) {
            refreshOrWait();
        }
        return lookUp(name);
    }

    /** With all that other hosts had made when this action began. */
    public List<String> currentNames() throws LibvirtException, IOException {
        return isCurrent ? names() : certainNames();
    }

    /** As of now, with all that other hosts have made. */
    public List<String> certainNames() throws LibvirtException, IOException {
        do {
            refreshOrWait();
        } while (!isCurrent);
        return names();
    }

    private void refreshOrWait() throws LibvirtException, IOException {
        try {
            Thread.sleep(refreshed().isCurrent ? 0 : REFRESH_RETRY_MILLIS);
        } catch (InterruptedException e) {
            throw new InterruptedIOException("the storage pool stays busy");
        }
    }

    public StorageVol get(String name) throws LibvirtException, IOException {
        return find(name).orElseThrow(() -> new IOException(path(name) + " is missing"));
    }

    private Optional<StorageVol> lookUp(String name) throws LibvirtException, IOException {
        return Session.unless(ErrorNumber.VIR_ERR_NO_STORAGE_VOL, () -> pool.storageVolLookupByName(name));
    }

    public void delete(String name) throws LibvirtException, IOException {
        Optional<StorageVol> volume = find(name);
        if (volume.isPresent()) {
            volume.get().delete(0);
        }
    }

    public void deleteIfKnown(String name) throws LibvirtException, IOException {
        if (knows(name)) {
            delete(name);
        }
    }

    public StorageVol createEmpty(String name) throws LibvirtException, IOException {
        return pool.storageVolCreateXML(Xml.write(volume(name, ImageFile.RAW, 0)), 0);
    }

    /** A base in the pool is named without its folder, so that the overlay works in a pool at any path. */
    public void createOverlay(String name, Base base, long bytes) throws LibvirtException, IOException {
        Element volume = volume(name, ImageFile.QCOW2, bytes);
        Element backing = Xml.add(volume, "backingStore");
        Xml.add(backing, "path").setTextContent(base.path);
        Xml.add(backing, "format", "type", base.format);
        pool.storageVolCreateXML(Xml.write(volume), 0);
    }

    public void flatten(String overlay, String name) throws LibvirtException, IOException {
        pool.storageVolCreateXMLFrom(Xml.write(volume(name, ImageFile.QCOW2, diskBytes(overlay))), get(overlay), 0);
    }

    public long diskBytes(String name) throws LibvirtException, IOException {
        return get(name).getInfo().capacity;
    }

    public long usedBytes(String name) throws LibvirtException, IOException {
        return get(name).getInfo().allocation;
    }

    /** With that of its base, if that is in the pool. */
    public long bytesWithBase(String overlay) throws LibvirtException, IOException {
        Optional<Base> base = baseOf(overlay).filter(Base::isInPool);
        return usedBytes(overlay) + (base.isPresent() ? usedBytes(base.get().path) : 0);
    }

    public Optional<Base> baseOf(String overlay) throws LibvirtException, IOException {
        return Xml.first(Xml.parse(get(overlay).getXMLDesc(0)), "backingStore").map(backing -> {
            String path = Xml.text(backing, "path");
            return new Base(
                    path.startsWith(folder + "/") ? path.substring(folder.length() + 1) : path,
                    Xml.first(backing, "format")
                            .map(format -> format.getAttribute("type"))
                            .orElse(ImageFile.RAW));
        });
    }

    private static Element volume(String name, String format, long bytes) throws IOException {
        Element volume = Xml.parse("<volume/>");
        Xml.add(volume, "name").setTextContent(name);
        Xml.add(volume, "capacity").setTextContent(Long.toString(bytes));
        Xml.add(volume, "allocation").setTextContent("0");
        Element target = Xml.add(volume, "target");
        Xml.add(target, "format", "type", format);
        if (format.equals(ImageFile.QCOW2)) {
            Xml.add(target, "compat").setTextContent("1.1");
        }
        return volume;
    }

    /** Replaces any volume of that name. */
    public void upload(String name, InputStream content) throws LibvirtException, IOException {
        deleteIfKnown(name);
        StorageVol volume = createEmpty(name);
        org.libvirt.Stream stream = session.streamNew(0);
        try {
            volume.upload(stream, 0, 0, 0);
            for (byte[] chunk = content.readNBytes(CHUNK_BYTES);
                    chunk.length > 0;
                    chunk = content.readNBytes(CHUNK_BYTES)) {
                stopIfInterrupted();
                stream.write(ByteBuffer.wrap(chunk));
            }
            stream.finish();
        } finally {
            stream.free();
        }
        refreshed();
    }

    public InputStream download(String name) throws LibvirtException, IOException {
        StorageVol volume = get(name);
        return new InputStream() {
            private ByteBuffer part = ByteBuffer.allocate(0);
            private long offset;

            @Override
            public int read() throws IOException {
                return fill() ? Byte.toUnsignedInt(part.get()) : -1;
            }

            @Override
            public int read(byte[] into, int from, int most) throws IOException {
                if (most > 0 && !fill()) {
                    return -1;
                }
                int count = Math.min(most, part.remaining());
                part.get(into, from, count);
                return count;
            }

            private boolean fill() throws IOException {
                if (!part.hasRemaining() && (offset == 0 || part.limit() == RANGE_BYTES)) {
                    part = Session.ask(() -> range(volume, offset));
                    offset += part.limit();
                }
                return part.hasRemaining();
            }
        };
    }

    private ByteBuffer range(StorageVol volume, long offset) throws LibvirtException, IOException {
        stopIfInterrupted();
        org.libvirt.Stream stream = session.streamNew(0);
        try {
            volume.download(stream, offset, RANGE_BYTES, 0);
            ByteBuffer bytes = ByteBuffer.allocate(RANGE_BYTES);
            byte[] chunk = new byte[CHUNK_BYTES];
            for (int count = stream.receive(chunk); count > 0; count = stream.receive(chunk)) {
                bytes.put(chunk, 0, count);
            }
            stream.finish();
            return bytes.flip();
        } finally {
            stream.free();
        }
    }

    private static void stopIfInterrupted() throws InterruptedIOException {
        if (Thread.interrupted()) {
            throw new InterruptedIOException("the transfer was stopped");
        }
    }
}
