package haizea.libvirt.images;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.HexFormat;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * A base image on the server.
 *
 * @param diskBytes the size of the disk that it holds
 * @param fingerprint differs once the file is replaced, so that existing disks keep the base that they were made on
 */
public record ImageFile(
        String id, Path path, String format, long fileBytes, long diskBytes, String fingerprint, boolean needsUefi) {
    public static final String QCOW2 = "qcow2";
    public static final String RAW = "raw";

    private static final int QCOW_MAGIC = 0x514649fb;
    private static final int HEADER_BYTES = 80;
    private static final int BACKING_FILE_AT = 8;
    private static final int SIZE_AT = 24;
    private static final int INCOMPATIBLE_FEATURES_AT = 72;
    private static final long EXTERNAL_DATA_FILE = 4;

    static ImageFile read(String id, Path path, boolean needsUefi) throws IOException {
        BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
        ByteBuffer header;
        try (InputStream in = Files.newInputStream(path)) {
            header = ByteBuffer.wrap(Arrays.copyOf(in.readNBytes(HEADER_BYTES), HEADER_BYTES));
        }
        boolean isQcow = header.getInt(0) == QCOW_MAGIC;
        boolean hasDataFile = header.getInt(Integer.BYTES) > 2
                && (header.getLong(INCOMPATIBLE_FEATURES_AT) & EXTERNAL_DATA_FILE) != 0;
        if (isQcow && (header.getLong(BACKING_FILE_AT) != 0 || hasDataFile)) {
            throw new IOException("it needs another file; make it whole with 'qemu-img convert -O qcow2'");
        }
        if (file.size() == 0) {
            throw new IOException("it is empty");
        }
        byte[] digest = DigestUtils.sha256(id + "\n" + file.size() + "\n" + file.lastModifiedTime());
        return new ImageFile(
                id,
                path,
                isQcow ? QCOW2 : RAW,
                file.size(),
                isQcow ? header.getLong(SIZE_AT) : file.size(),
                HexFormat.of().formatHex(digest, 0, 12),
                needsUefi);
    }

    public long megabytes() {
        return (fileBytes + (1 << 20) - 1) >> 20;
    }

    public boolean isPrivate() {
        return ImageFolders.isPrivate(id);
    }
}
