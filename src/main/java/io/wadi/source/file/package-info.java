/**
 * Reads a file, or every file under a folder here or in a storage account, from a position.
 *
 * <p>A position is a byte offset with a fingerprint of what was read, so a later run reads just
 * what was appended and refuses a file that was rewritten. A renamed file is known by its content.
 * Between polls a reader holds no file descriptor. Start reading at {@link FileSource}.
 */
@NullMarked
package io.wadi.source.file;

import org.jspecify.annotations.NullMarked;
