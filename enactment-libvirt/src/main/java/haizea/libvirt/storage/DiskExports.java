package haizea.libvirt.storage;

import haizea.formats.text.EnvironmentException;
import haizea.formats.text.InputException;
import haizea.libvirt.connection.Names;
import haizea.libvirt.connection.Pool;
import haizea.libvirt.connection.Session;
import haizea.libvirt.host.HostLink;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.StringUtils;
import org.libvirt.LibvirtException;

/** Reads a disk out, by way of a copy in its pool that needs no base. The copy lasts as long as the reading. */
final class DiskExports {
    private final String site;
    private final long spareBytes;
    private final Set<String> underWay = ConcurrentHashMap.newKeySet();

    DiskExports(String site, long spareBytes) {
        this.site = site;
        this.spareBytes = spareBytes;
    }

    InputStream open(String name, HostLink link) throws IOException {
        String export = Names.export(name);
        Pool pool = Session.ask(() -> link.pool().refreshed());
        // Running guests must not be paused for want of the space that the copy takes.
        if (Session.ask(() -> pool.freeBytes() - pool.bytesWithBase(Names.disk(name))) < spareBytes) {
            throw new EnvironmentException(link.host.name() + " has too little disk space to prepare the disk");
        }
        if (!underWay.add(name)) {
            throw new InputException("that disk is being read already; try again when that is done");
        }
        Closeable cleanUp = () -> {
            try {
                Session.tell(() -> pool.delete(export));
            } finally {
                underWay.remove(name);
            }
        };
        try {
            return new FilterInputStream(Session.ask(() -> {
                pool.delete(export);
                pool.flatten(Names.disk(name), export);
                return pool.download(export);
            })) {
                @Override
                public void close() throws IOException {
                    cleanUp.close();
                }
            };
        } catch (IOException e) {
            try (cleanUp) {
                throw e;
            }
        }
    }

    /** Deletes the volume if it is a copy that a server left when it stopped during a download. */
    void dropIfLeftOver(Pool pool, String volume) throws LibvirtException, IOException {
        String name = StringUtils.substringBeforeLast(volume, Names.export(""));
        if (volume.endsWith(Names.export("")) && name.contains("-" + site) && underWay.add(name)) {
            try {
                pool.delete(volume);
            } finally {
                underWay.remove(name);
            }
        }
    }
}
