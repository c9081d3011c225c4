/** What callers may ask of the server, with the access checks. XML-RPC and the JSON API both use it. */
@NullMarked
package haizea.server.service;

import org.jspecify.annotations.NullMarked;
