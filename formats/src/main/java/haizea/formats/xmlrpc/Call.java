package haizea.formats.xmlrpc;

import java.util.List;
import org.jspecify.annotations.Nullable;

public record Call(String method, List<@Nullable Object> parameters) {}
