// A Lights-On bot that presses at random. Try it: puzzlehall bot --stdio -- java StdioBot.java
import java.util.Scanner;

public class StdioBot {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        while (in.hasNextLine()) {
            String[] lights = in.nextLine().split(" "); // each is "0" or "1"
            // Print the index to press, several with spaces between them, or "dead end".
            System.out.println((int) (Math.random() * lights.length));
        }
    }
}
