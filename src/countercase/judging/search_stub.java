// Compiled into a search build: keeps the JVM warm, and loads the program's classes anew for each input.
// sandbox/server.py is its other side.
import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.*;

class CountercaseSearch {
    static volatile boolean failed;

    public static void main(String[] entry) throws java.lang.Exception {
        Constructor<FileDescriptor> numbered = FileDescriptor.class.getDeclaredConstructor(int.class);
        numbered.setAccessible(true);
        InputStream orders = new FileInputStream(numbered.newInstance(3));
        OutputStream reports = new FileOutputStream(numbered.newInstance(3));
        URL[] classes = {CountercaseSearch.class.getProtectionDomain().getCodeSource().getLocation()};
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> failed = true);
        ByteBuffer report = ByteBuffer.allocate(24).order(ByteOrder.nativeOrder());
        for (reports.write(report.array()); orders.read() >= 0; reports.write(report.array())) {
            long began = System.nanoTime();
            System.setIn(new BufferedInputStream(new FileInputStream(FileDescriptor.in)) { public void close() {} });
            PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out) { public void close() {} });
            System.setOut(out);
            try (URLClassLoader loader = new URLClassLoader(classes, ClassLoader.getPlatformClassLoader())) {
                Method main = loader.loadClass(entry[0]).getMethod("main", String[].class);
                main.setAccessible(true);
                main.invoke(null, (Object) new String[0]);
                for (Thread[] all = new Thread[2]; Thread.enumerate(all) > 1 && !all[1].isDaemon(); ) all[1].join();
            }
            out.flush();
            report.putLong(0, failed ? 1 : 0).putLong(8, (System.nanoTime() - began) / 1000);
        }
    }
}
