// The program around a C++ function-call solution: JSON arguments on standard input, the result as JSON on output.
#include <unistd.h>

struct ListNode {
    int val;
    ListNode* next;
    ListNode(int val = 0, ListNode* next = nullptr) : val(val), next(next) {}
};

struct TreeNode {
    int val;
    TreeNode *left, *right;
    TreeNode(int val = 0, TreeNode* left = nullptr, TreeNode* right = nullptr) : val(val), left(left), right(right) {}
};

namespace harness {

inline std::string input, output;
inline char* at;

inline bool skip(const char* word) {
    at += std::strspn(at, " \t\r\n,");
    if (std::strncmp(at, word, std::strlen(word))) return false;
    at += std::strlen(word);
    return true;
}

inline void expect(bool found) {
    if (!found) throw std::invalid_argument("an argument does not fit its parameter's type");
}

inline unsigned long read_hex() {
    at += 4;
    return std::stoul(std::string(at - 4, 4), nullptr, 16);
}

inline void read_unicode_escape(std::string& text) {
    auto code = read_hex();
    if (code >> 10 == 0xD800 >> 10 && skip("\\u")) code = 0x10000 + ((code & 0x3FF) << 10) + (read_hex() & 0x3FF);
    int more = (code > 0x7F) + (code > 0x7FF) + (code > 0xFFFF);
    text += char(more ? 0xFF80 >> more | code >> 6 * more : code);
    while (more--) text += char(0x80 | (code >> 6 * more & 0x3F));
}

inline void read(std::string& text) {
    static const std::string letters = "bfnrt", meanings = "\b\f\n\r\t";
    expect(skip("\""));
    for (char next; (next = *at++) != '"';) {
        expect(next);
        if (next != '\\') text += next;
        else if ((next = *at++) == 'u') read_unicode_escape(text);
        else text += letters.find(next) == letters.npos ? next : meanings[letters.find(next)];
    }
}

inline void read(char& letter) {
    std::string text;
    read(text);
    letter = text[0];
}

inline void read(bool& truth) { expect((truth = skip("true")) || skip("false")); }

template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0> void read(Number& number) {
    skip("");
    char* start = at;
    if (std::is_floating_point_v<Number>) number = std::strtold(start, &at);
    else number = *start == '-' ? Number(std::strtoll(start, &at, 10)) : Number(std::strtoull(start, &at, 10));
    expect(at != start);
}

inline void read(ListNode*& head) {
    expect(skip("["));
    for (ListNode** end = &head; !skip("]"); end = &(*end)->next) read((*end = new ListNode)->val);
}

inline void read(TreeNode*& root) {
    expect(skip("["));
    for (std::deque<TreeNode**> places{&root}; !skip("]"); places.pop_front()) {
        expect(!places.empty());
        if (skip("null")) continue;
        TreeNode* node = *places.front() = new TreeNode;
        read(node->val);
        places.insert(places.end(), {&node->left, &node->right});
    }
}

template <class Item> void read(std::vector<Item>& items) {
    for (expect(skip("[")); !skip("]");) {
        Item item{};
        read(item);
        items.push_back(std::move(item));
    }
}

template <class Number> void write_formatted(const char* format, Number number) {
    char text[40];
    output.append(text, std::snprintf(text, sizeof text, format, number));
}

inline void write(const std::string& text) {
    output += '"';
    for (unsigned char letter : text)
        write_formatted(letter < ' ' || letter == '"' || letter == '\\' ? "\\u%04x" : "%c", letter);
    output += '"';
}

inline void write(char letter) { write(std::string(1, letter)); }
inline void write(bool truth) { output += truth ? "true" : "false"; }

template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0> void write(Number number) {
    if constexpr (std::is_floating_point_v<Number>) write_formatted("%.17e", double(number));
    else output += std::to_string(number);
}

inline void write(ListNode* node) {
    output += '[';
    for (; node; node = node->next) output += std::to_string(node->val) + (node->next ? "," : "");
    output += ']';
}

inline void write(TreeNode* root) {
    std::vector<TreeNode*> nodes{root};
    for (size_t index = 0; index < nodes.size(); ++index)
        if (TreeNode* node = nodes[index]) nodes.insert(nodes.end(), {node->left, node->right});
    while (!nodes.empty() && !nodes.back()) nodes.pop_back();
    output += '[';
    for (TreeNode* node : nodes) output += (node == root ? "" : ",") + (node ? std::to_string(node->val) : "null");
    output += ']';
}

template <class Item> void write(const std::vector<Item>& items) {
    output += '[';
    for (size_t index = 0; index < items.size(); ++index) {
        if (index) output += ',';
        write(items[index]);
    }
    output += ']';
}

template <class Result, class... Parameters, class Function> void call(Function function) {
    for (char block[1 << 16]; size_t size = std::fread(block, 1, sizeof block, stdin);) input.append(block, size);
    at = input.data();
    std::tuple<std::decay_t<Parameters>...> arguments;
    std::apply([](auto&... argument) { (read(argument), ...); }, arguments);
    // What the solution prints is not its result.
    FILE* results = fdopen(dup(1), "w");
    std::freopen("/dev/null", "w", stdout);
    if constexpr (std::is_void_v<Result>) {
        std::apply(function, arguments);
        write(std::get<0>(arguments));
    } else {
        write(std::apply(function, arguments));
    }
    std::fprintf(results, "%s\n", output.c_str());
    std::fclose(results);
}

template <class Result, class... Parameters> void run(Result (*function)(Parameters...)) {
    call<Result, Parameters...>(function);
}

template <class Result, class Solution, class... Parameters> void run(Result (Solution::*method)(Parameters...)) {
    call<Result, Parameters...>([=](auto&... arguments) { return (new Solution()->*method)(arguments...); });
}

template <class Result, class Solution, class... Parameters> void run(Result (Solution::*method)(Parameters...) const) {
    call<Result, Parameters...>([=](auto&... arguments) { return (new Solution()->*method)(arguments...); });
}

}  // namespace harness
