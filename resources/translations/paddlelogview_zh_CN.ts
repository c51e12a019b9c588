<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
<context>
    <name>paddlelogview</name>
    <message>
        <source>The real cause is at {place} (marked by the user)</source>
        <translation>真正的原因在 {place}（用户标记）</translation>
    </message>
    <message>
        <source>Rank {rank} is the real cause (marked by the user)</source>
        <translation>Rank {rank} 是真正的原因（用户标记）</translation>
    </message>
    <message>
        <source>rank {rank}</source>
        <translation>rank {rank}</translation>
    </message>
    <message>
        <source>The user marked this as the real cause.</source>
        <translation>用户将此处标记为真正的原因。</translation>
    </message>
    <message>
        <source>From the logs alone, the verdict was: {headline}</source>
        <translation>仅凭日志得出的结论是：{headline}</translation>
    </message>
    <message>
        <source>The annotation in {path} is damaged, and is left as it is</source>
        <translation>{path} 中的批注已损坏，保持原样</translation>
    </message>
    <message>
        <source>Annotations are not saved yet: {reason}</source>
        <translation>批注尚未保存：{reason}</translation>
    </message>
    <message>
        <source>{path} was written by a newer paddlelogview, and is left as it is</source>
        <translation>{path} 由更新版本的 paddlelogview 写入，保持原样</translation>
    </message>
    <message>
        <source>Cannot read {path}: {reason}</source>
        <translation>无法读取 {path}：{reason}</translation>
    </message>
    <message>
        <source>The logs are still being read. Annotate them in a moment.</source>
        <translation>日志仍在读取中，请稍后再添加批注。</translation>
    </message>
    <message>
        <source>There is no text on disk to attach this annotation to.</source>
        <translation>磁盘上没有可附加此批注的文本。</translation>
    </message>
    <message>
        <source>This annotation was removed in another window.</source>
        <translation>此批注已在另一个窗口中删除。</translation>
    </message>
    <message>
        <source>No failure seen</source>
        <translation>未发现故障</translation>
    </message>
    <message>
        <source>Bad regular expression: {reason}</source>
        <translation>正则表达式有误：{reason}</translation>
    </message>
    <message>
        <source>This regular expression takes too long to run</source>
        <translation>此正则表达式运行时间过长</translation>
    </message>
    <message>
        <source>There are no logs in {path}</source>
        <translation>{path} 中没有日志</translation>
    </message>
    <message>
        <source>Comparing ranks reads whole logs, which a cluster does not send back</source>
        <translation>对比 rank 需要读取完整日志，而集群不会传回完整日志</translation>
    </message>
    <message>
        <source>These logs hold no line of rank {rank}.</source>
        <translation>这些日志中没有 rank {rank} 的行。</translation>
    </message>
    <message>
        <source>These logs hold no other rank to compare it with.</source>
        <translation>这些日志中没有其他 rank 可供对比。</translation>
    </message>
    <message>
        <source>No rank is suspected, so none was compared.</source>
        <translation>没有可疑的 rank，因此未作对比。</translation>
    </message>
    <message>
        <source>line {line}</source>
        <translation>第 {line} 行</translation>
    </message>
    <message>
        <source>epoch {epoch}, step {step}</source>
        <translation>第 {epoch} 轮第 {step} 步</translation>
    </message>
    <message>
        <source>epoch {epoch}</source>
        <translation>第 {epoch} 轮</translation>
    </message>
    <message>
        <source>{name} is first {value} at {place}</source>
        <translation>{name} 在{place}首次变为 {value}</translation>
    </message>
    <message>
        <source>Rank {rank} is {times}× slower by {name}</source>
        <translation>按 {name} 计，rank {rank} 慢 {times} 倍</translation>
    </message>
    <message>
        <source>Ranks {ranks} are up to {times}× slower by {name}</source>
        <translation>按 {name} 计，rank {ranks} 最多慢 {times} 倍</translation>
    </message>
    <message>
        <source>{name} is first {value} at {place}, on rank {rank}</source>
        <translation>rank {rank} 的 {name} 在{place}首次变为 {value}</translation>
    </message>
    <message>
        <source>{name} is first {value} at {place}, on ranks {ranks}</source>
        <translation>rank {ranks} 的 {name} 在{place}首次变为 {value}</translation>
    </message>
    <message>
        <source>Its last line</source>
        <translation>最后一行</translation>
    </message>
    <message>
        <source>other</source>
        <translation>其他</translation>
    </message>
    <message>
        <source>The verdict: {headline}</source>
        <translation>结论：{headline}</translation>
    </message>
    <message>
        <source>Message: {text}</source>
        <translation>消息：{text}</translation>
    </message>
    <message>
        <source>Frame: {symbol}</source>
        <translation>栈帧：{symbol}</translation>
    </message>
    <message>
        <source>Signal: {name}</source>
        <translation>信号：{name}</translation>
    </message>
    <message>
        <source>Same process: {text}</source>
        <translation>同一进程：{text}</translation>
    </message>
    <message>
        <source>No line with: {text}</source>
        <translation>没有任何一行包含：{text}</translation>
    </message>
    <message>
        <source>The log ends there</source>
        <translation>日志到此结束</translation>
    </message>
    <message>
        <source>No training step was logged</source>
        <translation>未记录任何训练步</translation>
    </message>
    <message>
        <source>The signal came from a rank, not from the launcher</source>
        <translation>信号来自某个 rank，而非启动器</translation>
    </message>
    <message>
        <source>Version: {product} {number}</source>
        <translation>版本：{product} {number}</translation>
    </message>
    <message>
        <source>{role}; {basis}</source>
        <translation>{role}；{basis}</translation>
    </message>
    <message>
        <source>A cause</source>
        <translation>故障原因</translation>
    </message>
    <message>
        <source>A consequence of another failure</source>
        <translation>由其他故障引起</translation>
    </message>
    <message>
        <source>Not the fault</source>
        <translation>与故障无关</translation>
    </message>
    <message>
        <source>confirmed by a maintainer or a fix</source>
        <translation>已由维护者或修复确认</translation>
    </message>
    <message>
        <source>found by someone who met it</source>
        <translation>由遇到此问题的人查明</translation>
    </message>
    <message>
        <source>likely, not confirmed</source>
        <translation>可能如此，尚未确认</translation>
    </message>
    <message>
        <source>this note is of version {version}, and needs a newer paddlelogview</source>
        <translation>此笔记的版本为 {version}，需要更新版本的 paddlelogview</translation>
    </message>
    <message>
        <source>{file}:{line}: {problem}</source>
        <translation>{file}:{line}：{problem}</translation>
    </message>
    <message>
        <source>`{key}` must be a table, such as [{key}]</source>
        <translation>`{key}` 必须是表，如 [{key}]</translation>
    </message>
    <message>
        <source>a [[match]] needs `message`, `frames` or `kind`</source>
        <translation>[[match]] 需要 `message`、`frames` 或 `kind`</translation>
    </message>
    <message>
        <source>a note starts with a line of +++ and its TOML front matter</source>
        <translation>笔记应以一行 +++ 和 TOML 头部开始</translation>
    </message>
    <message>
        <source>the front matter has no closing line of +++</source>
        <translation>头部缺少结尾的 +++ 行</translation>
    </message>
    <message>
        <source>the front matter needs `version = 1`</source>
        <translation>头部需要 `version = 1`</translation>
    </message>
    <message>
        <source>`{key}` must be text or a list of texts, and not empty</source>
        <translation>`{key}` 必须是文本或文本列表，且不能为空</translation>
    </message>
    <message>
        <source>`{key}` must be one of {known}</source>
        <translation>`{key}` 必须是以下之一：{known}</translation>
    </message>
    <message>
        <source>unknown key `{key}`; use {known}</source>
        <translation>未知的键 `{key}`；可用的有 {known}</translation>
    </message>
    <message>
        <source>not valid TOML: {problem}</source>
        <translation>不是有效的 TOML：{problem}</translation>
    </message>
    <message>
        <source>the front matter needs `{key}`</source>
        <translation>头部需要 `{key}`</translation>
    </message>
    <message>
        <source>`{source}` is not an http or https address</source>
        <translation>`{source}` 不是 http 或 https 地址</translation>
    </message>
    <message>
        <source>`{pattern}` names no frame</source>
        <translation>`{pattern}` 未指明任何栈帧</translation>
    </message>
    <message>
        <source>write a version in quotes, as &quot;2.6&quot; or &quot;&gt;=2.4, &lt;2.6&quot;</source>
        <translation>版本请加引号，如 &quot;2.6&quot; 或 &quot;&gt;=2.4, &lt;2.6&quot;</translation>
    </message>
    <message>
        <source>a pattern matches one line, so it cannot hold a line break</source>
        <translation>模式只匹配一行，不能包含换行</translation>
    </message>
    <message>
        <source>`{pattern}` is too short to tell failures apart</source>
        <translation>`{pattern}` 太短，无法区分不同的故障</translation>
    </message>
    <message>
        <source>`{key}` must be true or false</source>
        <translation>`{key}` 必须是 true 或 false</translation>
    </message>
    <message>
        <source>{text} is not a list of numbers such as 0-3,17</source>
        <translation>{text} 不是形如 0-3,17 的数字列表</translation>
    </message>
    <message>
        <source>{path}: {name} takes {expected}</source>
        <translation>{path}：{name} 的取值应为 {expected}</translation>
    </message>
    <message>
        <source>{path} is for a newer paddlelogview, so it is neither used nor changed</source>
        <translation>{path} 属于更新版本的 paddlelogview，因此既不使用也不修改</translation>
    </message>
    <message>
        <source>{path} is damaged: {reason}</source>
        <translation>{path} 已损坏：{reason}</translation>
    </message>
    <message>
        <source>{path}: there is no setting called {name}</source>
        <translation>{path}：没有名为 {name} 的设置</translation>
    </message>
    <message>
        <source>it is cut off</source>
        <translation>文件不完整</translation>
    </message>
    <message>
        <source>it is damaged</source>
        <translation>文件已损坏</translation>
    </message>
    <message>
        <source>it needs a password</source>
        <translation>需要密码</translation>
    </message>
    <message>
        <source>a link that leads nowhere</source>
        <translation>失效的链接</translation>
    </message>
    <message>
        <source>a pipe, socket or device</source>
        <translation>管道、套接字或设备</translation>
    </message>
    <message>
        <source>{name} needs a converted copy, which cannot be written: {reason}</source>
        <translation>{name} 需要转换后的副本，但无法写入：{reason}</translation>
    </message>
    <message>
        <source>{name} was damaged by pasting and is shown repaired; line numbers count the repaired lines</source>
        <translation>{name} 在粘贴时受损，现显示修复后的内容；行号按修复后的行计算</translation>
    </message>
    <message>
        <source>{name} is not UTF-8 and is larger than {limit} GB; convert it first</source>
        <translation>{name} 不是 UTF-8 且大于 {limit} GB；请先转换编码</translation>
    </message>
    <message>
        <source>{name} seems to have lost its line breaks, but is too large to repair (over {limit} MB)</source>
        <translation>{name} 似乎丢失了换行，但文件过大（超过 {limit} MB），无法修复</translation>
    </message>
    <message>
        <source>{name} was not read: {reason}</source>
        <translation>未读取 {name}：{reason}</translation>
    </message>
    <message>
        <source>a link to {name}</source>
        <translation>指向 {name} 的链接</translation>
    </message>
    <message>
        <source>more than {limit} files; open a folder further down</source>
        <translation>文件超过 {limit} 个；请打开下一级文件夹</translation>
    </message>
    <message>
        <source>The search stopped at {entries} files or {depth} levels; open a folder further down</source>
        <translation>查找在达到 {entries} 个文件或 {depth} 层时停止；请打开下一级文件夹</translation>
    </message>
    <message>
        <source>No file here looks like a log. To read one anyway, open it by its own name.</source>
        <translation>这里没有像日志的文件。如仍要读取，请直接打开该文件。</translation>
    </message>
    <message>
        <source>an archive&apos;s copy of a file that is here</source>
        <translation>压缩包中与此处文件重复的副本</translation>
    </message>
    <message>
        <source>{reason} ({count} files)</source>
        <translation>{reason}（{count} 个文件）</translation>
    </message>
    <message>
        <source>repeats {name}</source>
        <translation>与 {name} 重复</translation>
    </message>
    <message>
        <source>{path}: no file matches</source>
        <translation>{path}：没有匹配的文件</translation>
    </message>
    <message>
        <source>{path}: no such file or folder</source>
        <translation>{path}：没有这个文件或文件夹</translation>
    </message>
    <message>
        <source>{path}: {reason}</source>
        <translation>{path}：{reason}</translation>
    </message>
    <message>
        <source>These logs are from separate runs ({names}); open one at a time for a sure verdict</source>
        <translation>这些日志来自不同的任务（{names}）；逐个打开才能得到可靠的结论</translation>
    </message>
    <message>
        <source>There are {count} runs here, and only {name} was read. Open another by its path: {others}</source>
        <translation>这里有 {count} 个任务，只读取了 {name}。可按路径打开其他任务：{others}</translation>
    </message>
    <message>
        <source>another run</source>
        <translation>另一个任务</translation>
    </message>
    <message>
        <source>Cannot keep a copy of the logs in the temporary folder: {reason}. Set TMPDIR to a folder with more room</source>
        <translation>无法在临时文件夹中保存日志副本：{reason}。请将 TMPDIR 设为空间更大的文件夹</translation>
    </message>
    <message>
        <source>{path} is a URL: download it first, or pipe it in</source>
        <translation>{path} 是网址：请先下载，或通过管道传入</translation>
    </message>
    <message>
        <source>{path}: no such file or folder, and {host} is no host name</source>
        <translation>{path}：没有这个文件或文件夹，且 {host} 不是主机名</translation>
    </message>
    <message>
        <source>{hosts} names over {limit} hosts: use --cluster</source>
        <translation>{hosts} 包含超过 {limit} 台主机：请使用 --cluster</translation>
    </message>
    <message>
        <source>no answer for {seconds} seconds</source>
        <translation>{seconds} 秒无响应</translation>
    </message>
    <message>
        <source>the connection was closed</source>
        <translation>连接已关闭</translation>
    </message>
    <message>
        <source>cannot run ssh: {reason}</source>
        <translation>无法运行 ssh：{reason}</translation>
    </message>
    <message>
        <source>an archive</source>
        <translation>压缩包</translation>
    </message>
    <message>
        <source>a binary file</source>
        <translation>二进制文件</translation>
    </message>
    <message>
        <source>a checkpoint</source>
        <translation>模型检查点</translation>
    </message>
    <message>
        <source>VisualDL or TensorBoard data</source>
        <translation>VisualDL 或 TensorBoard 数据</translation>
    </message>
    <message>
        <source>a core dump</source>
        <translation>核心转储</translation>
    </message>
    <message>
        <source>source code</source>
        <translation>源代码</translation>
    </message>
    <message>
        <source>a configuration file</source>
        <translation>配置文件</translation>
    </message>
    <message>
        <source>a data file</source>
        <translation>数据文件</translation>
    </message>
    <message>
        <source>a document or report</source>
        <translation>文档或报告</translation>
    </message>
    <message>
        <source>hidden</source>
        <translation>隐藏文件</translation>
    </message>
    <message>
        <source>an archive of a kind that cannot be opened; unpack it first</source>
        <translation>不支持的压缩格式；请先解压</translation>
    </message>
    <message>
        <source>a Python environment</source>
        <translation>Python 环境</translation>
    </message>
    <message>
        <source>a link to a folder that is read already</source>
        <translation>指向已读取文件夹的链接</translation>
    </message>
    <message>
        <source>Rank {rank}</source>
        <translation>Rank {rank}</translation>
    </message>
    <message>
        <source>Launcher</source>
        <translation>启动器</translation>
    </message>
    <message>
        <source>Unnamed process</source>
        <translation>未命名进程</translation>
    </message>
    <message>
        <source>Unassigned</source>
        <translation>未归属</translation>
    </message>
    <message>
        <source>All, by time</source>
        <translation>全部（按时间）</translation>
    </message>
    <message>
        <source>PID {pid}</source>
        <translation>PID {pid}</translation>
    </message>
    <message>
        <source>Thread {tid}</source>
        <translation>线程 {tid}</translation>
    </message>
    <message>
        <source>{name} and {count} more</source>
        <translation>{name}（另有 {count} 项）</translation>
    </message>
    <message>
        <source>Pasted log</source>
        <translation>粘贴的日志</translation>
    </message>
    <message>
        <source>Demo</source>
        <translation>演示</translation>
    </message>
    <message>
        <source>Standard input</source>
        <translation>标准输入</translation>
    </message>
    <message>
        <source>Open over ssh</source>
        <translation>通过 ssh 打开</translation>
    </message>
    <message>
        <source>Host and path, such as {example}
Your own ssh settings and keys apply.</source>
        <translation>主机和路径，如 {example}
将使用你自己的 ssh 配置和密钥。</translation>
    </message>
    <message>
        <source>Open a folder of logs</source>
        <translation>打开日志文件夹</translation>
    </message>
    <message>
        <source>Open logs or archives</source>
        <translation>打开日志或压缩包</translation>
    </message>
    <message>
        <source>Keys</source>
        <translation>快捷键</translation>
    </message>
    <message>
        <source>Action</source>
        <translation>操作</translation>
    </message>
    <message>
        <source>The text before it was repaired</source>
        <translation>修复前的文本</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>[Only the first {count:,} characters are shown.]</source>
        <translation>[仅显示前 {count:,} 个字符。]</translation>
    </message>
    <message>
        <source>About paddlelogview</source>
        <translation>关于 paddlelogview</translation>
    </message>
    <message>
        <source>Edit the settings file…</source>
        <translation>编辑设置文件…</translation>
    </message>
    <message>
        <source>The clipboard holds no text and no files.</source>
        <translation>剪贴板中没有文本或文件。</translation>
    </message>
    <message>
        <source>See which rank failed first, and why.</source>
        <translation>看清哪个 rank 最先失败，以及原因。</translation>
    </message>
    <message>
        <source>Reading</source>
        <translation>正在读取</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>文件(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Edit</source>
        <translation>编辑(&amp;E)</translation>
    </message>
    <message>
        <source>&amp;Search</source>
        <translation>搜索(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>视图(&amp;V)</translation>
    </message>
    <message>
        <source>&amp;Go</source>
        <translation>跳转(&amp;G)</translation>
    </message>
    <message>
        <source>&amp;Notes</source>
        <translation>笔记(&amp;N)</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>帮助(&amp;H)</translation>
    </message>
    <message>
        <source>Open a folder…</source>
        <translation>打开文件夹…</translation>
    </message>
    <message>
        <source>Open files…</source>
        <translation>打开文件…</translation>
    </message>
    <message>
        <source>Open over ssh…</source>
        <translation>通过 ssh 打开…</translation>
    </message>
    <message>
        <source>Paste a log</source>
        <translation>粘贴日志</translation>
    </message>
    <message>
        <source>Run the demo</source>
        <translation>运行演示</translation>
    </message>
    <message>
        <source>Reload</source>
        <translation>重新加载</translation>
    </message>
    <message>
        <source>Stop reading</source>
        <translation>停止读取</translation>
    </message>
    <message>
        <source>Close the run</source>
        <translation>关闭任务</translation>
    </message>
    <message>
        <source>Recent runs</source>
        <translation>最近的任务</translation>
    </message>
    <message>
        <source>Automatic</source>
        <translation>自动</translation>
    </message>
    <message>
        <source>Encoding</source>
        <translation>编码</translation>
    </message>
    <message>
        <source>As the system</source>
        <translation>跟随系统</translation>
    </message>
    <message>
        <source>Light</source>
        <translation>浅色</translation>
    </message>
    <message>
        <source>Dark</source>
        <translation>深色</translation>
    </message>
    <message>
        <source>Notify on failure or stall</source>
        <translation>失败或停滞时通知</translation>
    </message>
    <message>
        <source>New window</source>
        <translation>新建窗口</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation>退出</translation>
    </message>
    <message>
        <source>Clear this list</source>
        <translation>清空列表</translation>
    </message>
    <message>
        <source>Theme</source>
        <translation>主题</translation>
    </message>
    <message>
        <source>Language</source>
        <translation>语言</translation>
    </message>
    <message>
        <source>step {step}</source>
        <translation>第 {step} 步</translation>
    </message>
    <message>
        <source>Verdict</source>
        <translation>结论</translation>
    </message>
    <message>
        <source>Headline</source>
        <translation>标题</translation>
    </message>
    <message>
        <source>Error Message Summary</source>
        <translation>错误信息摘要</translation>
    </message>
    <message>
        <source>Explanation</source>
        <translation>说明</translation>
    </message>
    <message>
        <source>Your summary</source>
        <translation>你的总结</translation>
    </message>
    <message>
        <source>Go to</source>
        <translation>跳转</translation>
    </message>
    <message>
        <source>Go to the first failure (V)</source>
        <translation>跳转到最先发生的故障 (V)</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>No failure in what has been read so far</source>
        <translation>已读取的部分未发现故障</translation>
    </message>
    <message>
        <source>Copy the verdict, with secrets masked</source>
        <translation>复制结论（密钥已遮盖）</translation>
    </message>
    <message>
        <source>Code</source>
        <translation>代码</translation>
    </message>
    <message>
        <source>A restart will fail the same way: change the code.</source>
        <translation>重启后仍会同样失败：请修改代码。</translation>
    </message>
    <message>
        <source>Data</source>
        <translation>数据</translation>
    </message>
    <message>
        <source>Look at the samples and the reader.</source>
        <translation>请检查样本和数据读取器。</translation>
    </message>
    <message>
        <source>Environment</source>
        <translation>环境</translation>
    </message>
    <message>
        <source>Look at the libraries, drivers and disks of the machine.</source>
        <translation>请检查机器上的库、驱动和磁盘。</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>内存</translation>
    </message>
    <message>
        <source>The job needs more memory than it was given.</source>
        <translation>任务所需的内存超过了分配给它的量。</translation>
    </message>
    <message>
        <source>Network</source>
        <translation>网络</translation>
    </message>
    <message>
        <source>A restart may help; if it happens again, check the links.</source>
        <translation>重启可能有效；如再次发生，请检查网络链路。</translation>
    </message>
    <message>
        <source>Hardware</source>
        <translation>硬件</translation>
    </message>
    <message>
        <source>Drain the node, and restart on another.</source>
        <translation>请下线该节点，换一个节点重启。</translation>
    </message>
    <message>
        <source>Scheduler</source>
        <translation>调度器</translation>
    </message>
    <message>
        <source>The scheduler ended the job: check its limits and submit it again.</source>
        <translation>调度器终止了任务：请检查资源限制后重新提交。</translation>
    </message>
    <message>
        <source>High confidence</source>
        <translation>置信度高</translation>
    </message>
    <message>
        <source>The evidence rules out the other answers.</source>
        <translation>证据排除了其他可能。</translation>
    </message>
    <message>
        <source>Medium confidence</source>
        <translation>置信度中</translation>
    </message>
    <message>
        <source>This is the likeliest answer, but not the only one.</source>
        <translation>这是最可能的答案，但不是唯一的可能。</translation>
    </message>
    <message>
        <source>Low confidence</source>
        <translation>置信度低</translation>
    </message>
    <message>
        <source>The logs do not settle it: read the evidence.</source>
        <translation>日志不足以下定论：请查看证据。</translation>
    </message>
    <message>
        <source>Files</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>Cannot be read ({count:,})</source>
        <translation>无法读取（{count:,}）</translation>
    </message>
    <message>
        <source>Skipped ({count:,})</source>
        <translation>已跳过（{count:,}）</translation>
    </message>
    <message>
        <source>Logs ({count:,})</source>
        <translation>日志（{count:,}）</translation>
    </message>
    <message>
        <source>Read for the verdict only ({count:,})</source>
        <translation>仅用于得出结论（{count:,}）</translation>
    </message>
    <message>
        <source>and {count:,} more</source>
        <translation>另有 {count:,} 项</translation>
    </message>
    <message>
        <source>Warnings</source>
        <translation>警告</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>不再显示</translation>
    </message>
    <message>
        <source>{number} of {count}: next</source>
        <translation>第 {number}/{count} 条：下一条</translation>
    </message>
    <message>
        <source>* inferred, not stated in the logs</source>
        <translation>* 推断所得，日志中未写明</translation>
    </message>
    <message>
        <source>Show these ranks</source>
        <translation>显示这些 rank</translation>
    </message>
    <message>
        <source>Ranks by host</source>
        <translation>按主机分组的 rank</translation>
    </message>
    <message>
        <source>Host unknown</source>
        <translation>主机未知</translation>
    </message>
    <message>
        <source>Lines: {count:,}</source>
        <translation>行数：{count:,}</translation>
    </message>
    <message>
        <source>No line states this number: it is inferred.</source>
        <translation>没有任何一行写明此编号：它是推断所得。</translation>
    </message>
    <message>
        <source>Host: {host}</source>
        <translation>主机：{host}</translation>
    </message>
    <message>
        <source>Ranks, processes and threads</source>
        <translation>Rank、进程和线程</translation>
    </message>
    <message>
        <source>{count:,} more: use a filter</source>
        <translation>另有 {count:,} 项：请使用筛选</translation>
    </message>
    <message>
        <source>When a rank fails or stalls, the evidence appears here.</source>
        <translation>当某个 rank 失败或停滞时，证据会显示在这里。</translation>
    </message>
    <message>
        <source>Why</source>
        <translation>依据</translation>
    </message>
    <message>
        <source>There is no failure to go to.</source>
        <translation>没有可跳转的故障。</translation>
    </message>
    <message>
        <source>Reading has stopped: the verdict covers only what was read.</source>
        <translation>读取已停止：结论仅涵盖已读取的部分。</translation>
    </message>
    <message>
        <source>Show the original (O)</source>
        <translation>显示原文 (O)</translation>
    </message>
    <message>
        <source>Reading stopped on a bug in paddlelogview: {error}</source>
        <translation>读取因 paddlelogview 的缺陷而停止：{error}</translation>
    </message>
    <message>
        <source>Files: {files:,}    Lines: {lines:,}</source>
        <translation>文件：{files:,}    行数：{lines:,}</translation>
    </message>
    <message>
        <source>Progress</source>
        <translation>进度</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Fetching</source>
        <translation>正在获取</translation>
    </message>
    <message>
        <source>Reading; these are the ends of the logs</source>
        <translation>正在读取；当前显示的是日志末尾</translation>
    </message>
    <message>
        <source>cause</source>
        <translation>起因</translation>
    </message>
    <message>
        <source>silent</source>
        <translation>无声</translation>
    </message>
    <message>
        <source>victim</source>
        <translation>受牵连</translation>
    </message>
    <message>
        <source>stopped</source>
        <translation>被终止</translation>
    </message>
    <message>
        <source>fine</source>
        <translation>正常</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>任务</translation>
    </message>
    <message>
        <source>Attempt</source>
        <translation>运行次数</translation>
    </message>
    <message>
        <source>Export…</source>
        <translation>导出…</translation>
    </message>
    <message>
        <source>Save a report (Ctrl+E)</source>
        <translation>保存报告 (Ctrl+E)</translation>
    </message>
    <message>
        <source>Choose one of {count} runs</source>
        <translation>从 {count} 个任务中选择</translation>
    </message>
    <message>
        <source>● Live</source>
        <translation>● 实时</translation>
    </message>
    <message>
        <source>The logs are growing.</source>
        <translation>日志正在增长。</translation>
    </message>
    <message>
        <source>Attempt {number} of {count}</source>
        <translation>第 {number} 次运行（共 {count} 次）</translation>
    </message>
    <message>
        <source>Not following</source>
        <translation>未跟踪</translation>
    </message>
    <message>
        <source>Reload to read on (F5).</source>
        <translation>重新加载以继续读取 (F5)。</translation>
    </message>
    <message>
        <source>Ended</source>
        <translation>已结束</translation>
    </message>
    <message>
        <source>The job or its input has ended.</source>
        <translation>任务或其输入已结束。</translation>
    </message>
    <message>
        <source>Watching</source>
        <translation>监视中</translation>
    </message>
    <message>
        <source>New lines and files will appear by themselves.</source>
        <translation>新的行和文件会自动出现。</translation>
    </message>
    <message>
        <source>Opening {name}…</source>
        <translation>正在打开 {name}…</translation>
    </message>
    <message>
        <source>Or drop a folder, a file or an archive on this window.</source>
        <translation>也可以把文件夹、文件或压缩包拖到此窗口。</translation>
    </message>
</context>
</TS>
